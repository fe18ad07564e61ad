import Addresses
import EmbeddedFiles
import Posix
import Settings

/// nginx's configuration folder, and which of Latchkey's parts it uses.
package struct NginxFolder {
    package typealias Part = NginxSite.Part

    package static let defaultPath: String = "/etc/nginx"

    package let path: String
    private let included: [ConfigurationFile]
    /// The parts that nginx includes from anywhere, and those that wait at their usual paths.
    private let installed: [InstalledPart]

    package init(_ folder: String) throws(SystemError) {
        let path = try Files.resolve(folder)
        _ = try ConfigurationFile(at: path + "/nginx.conf")
        let included = ConfigurationFile.included(from: path)
        let waiting = [Part.site, .server, .gateServer].compactMap {
            try? ConfigurationFile(at: "\(path)/\($0.usualPath)")
        }
        .filter { file in !included.contains { $0.path == file.path } }
        self.path = path
        self.included = included
        installed = (included + waiting).compactMap(InstalledPart.init)
    }

    /// Whether Latchkey has been set up here, even if its files have since been emptied.
    package var usesLatchkey: Bool {
        !installed.isEmpty || [Part.site, .server, .gateServer].contains(where: isEmptyFile)
    }

    package func includes(_ file: PlannedFile) -> Bool {
        included.contains { $0.path == file.path }
    }

    /// The hosts that have both Latchkey's whole site and a server block of the operator's that includes the `server`
    /// part. nginx uses only the first block for a host, so one of the two is hidden.
    package var hostsServedTwice: [String] {
        let serverParts = installed.filter { $0.part == .server }.map(\.file.path)
        guard included.contains(where: { serverParts.contains($0.path) }) else { return [] }
        return Set(ownHosts).intersection(operatorsHosts).sorted()
    }

    private var ownHosts: [String] {
        installed.filter { $0.part == .site }.flatMap { $0.file.arguments(of: "server_name") }
    }

    private var operatorsFiles: [ConfigurationFile] { included.filter { InstalledPart($0) == nil } }

    /// The name `.example.com` stands for that host too.
    private var operatorsHosts: [String] {
        operatorsFiles.flatMap { $0.arguments(of: "server_name") }
            .map { String($0.lowercased().trimmingPrefix(".")) }
    }

    /// The gated blocks whose own headers cancel the one that keeps their answers out of caches, each with its file.
    package var blocksLosingPrivateHeader: [String] {
        included.flatMap { file in GatedBlock.losingPrivateHeader(in: file).map { "\"\($0)\" in \(file.path)" } }
    }

    /// The plain host names of the operator's server blocks that include the gate's snippet.
    package var gatedHosts: [String] {
        let names = included.flatMap(\.serverBlocks).filter { $0.includes(.gate) }.flatMap(\.serverNames)
        return Set(names).filter { $0.first?.isLetter == true && !$0.contains("*") }.sorted()
    }

    /// Whether a server block of the operator's names the host, and gates a location or passes requests to an app.
    package func servesApp(on host: String) -> Bool {
        operatorsFiles.flatMap(\.serverBlocks).contains { block in
            guard block.serverNames.contains(where: { $0 == host || $0 == "." + host }) else { return false }
            return block.includes(.gate) || block.includes(.optional) || block.contains { $0.name.hasSuffix("_pass") }
        }
    }

    /// Whether a server block has exactly this name. nginx gives any other host to a wildcard or to its default block.
    package func hasBlock(for host: String) -> Bool {
        (ownHosts + operatorsHosts).contains { $0 == host || $0 == NginxSite.serverNames([host]) }
    }

    /// The parts in use, each where it is; the `requested` parts; and every snippet.
    /// A `site` without listen addresses keeps those that it was installed with.
    package func plan(for site: NginxSite, adding requested: Set<Part> = []) throws(SystemError) -> [PlannedFile] {
        let wantsOnlySnippets = !requested.isEmpty && requested.allSatisfy(\.isSnippet)
        return try (wantsOnlySnippets ? [] : parts(of: site, adding: requested)) + snippets()
    }

    private func parts(of site: NginxSite, adding requested: Set<Part>) throws(SystemError) -> [PlannedFile] {
        var site = site
        site.additions = path + "/latchkey.d/*.conf"
        site.mayTakeRPHost = ownHosts.contains(site.settings.rpID) || !operatorsHosts.contains(site.settings.rpID)
        let blockParts = [Part.server, .gateServer].filter { part in
            requested.contains(part) || isEmptyFile(of: part) || installed.contains { $0.part == part }
        }
        // The whole site contains the http part, so nginx has exactly one of the two.
        let current = installed.first { $0.part == .site || $0.part == .http }
        let main =
            [Part.site, .http].first(where: requested.contains) ?? current?.part ?? (blockParts.isEmpty ? .site : .http)
        if site.listen.isEmpty { site.listen = current?.listen ?? [] }

        var files = [
            try file(at: current?.file.path ?? usualPath(of: main), part: main, text: site.labelledText(of: main))
        ]
        for part in blockParts {
            let paths = installed.filter { $0.part == part }.map(\.file.path)
            for path in paths.isEmpty ? [usualPath(of: part)] : paths {
                files.append(try file(at: path, part: part, text: site.labelledText(of: part)))
            }
        }
        return files
    }

    private func snippets() throws(SystemError) -> [PlannedFile] {
        try EmbeddedFiles.paths(under: "nginx/snippets/").map { source throws(SystemError) in
            try file(at: path + source.dropFirst("nginx".count), part: nil, text: Template.text(at: source))
        }
    }

    private func usualPath(of part: Part) -> String { "\(path)/\(part.usualPath)" }

    /// A shell's `>` leaves an empty file when the command that was to fill it fails.
    private func isEmptyFile(of part: Part) -> Bool {
        (try? ConfigurationFile(at: usualPath(of: part)))?.bytes.isEmpty == true
    }

    private func file(at path: String, part: Part?, text: String) throws(SystemError) -> PlannedFile {
        let existing = Files.exists(path) ? try ConfigurationFile(at: path) : nil
        return PlannedFile(path: existing?.path ?? path, part: part, text: text, existing: existing)
    }
}

extension NginxSite.Part {
    /// Where the part is first installed, relative to nginx.conf.
    package var usualPath: String {
        self == .site || self == .http ? "conf.d/latchkey.conf" : "snippets/latchkey-\(rawValue).conf"
    }

    /// Whether the part is one of the fixed files that locations include, which no setting changes.
    package var isSnippet: Bool { EmbeddedFiles.bytes("nginx/" + usualPath) != nil }
}

/// The directives of one server block.
extension [Directive] {
    fileprivate var serverNames: [String] {
        filter { $0.name == "server_name" }.flatMap(\.arguments).map { $0.lowercased() }
    }

    fileprivate func includes(_ part: NginxSite.Part) -> Bool {
        contains { $0.name == "include" && $0.description.hasSuffix(part.usualPath) }
    }
}
