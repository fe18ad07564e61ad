import Addresses
import Posix
import Settings

/// nginx's configuration folder, and which of Latchkey's parts it uses.
package struct NginxFolder {
    package typealias Part = NginxSite.Part

    package static let defaultPath: String = "/etc/nginx"

    package let path: String
    let configuration: Configuration
    /// The parts that nginx includes from anywhere, and those that wait at their usual paths.
    private let installed: [(file: ConfigurationFile, label: PartLabel)]

    package init(_ folder: String) throws(SystemError) {
        let path = try Files.resolve(folder)
        let configuration = try Configuration(in: path)
        let waiting = [Part.site, .server, .gateServer].compactMap {
            try? ConfigurationFile(at: "\(path)/\($0.usualPath)")
        }
        .filter { file in !configuration.files.contains { $0.path == file.path } }
        self.path = path
        self.configuration = configuration
        installed = (configuration.files + waiting).compactMap { file in PartLabel(of: file).map { (file, $0) } }
    }

    /// Whether Latchkey has been set up here, even if its files have since been emptied.
    package var usesLatchkey: Bool {
        !installed.isEmpty || [Part.site, .server, .gateServer].contains(where: isEmptyFile)
    }

    package func includes(_ file: PlannedFile) -> Bool {
        configuration.files.contains { $0.path == file.path }
    }

    /// The hosts that have both Latchkey's whole site and a server block of the operator's that includes the `server`
    /// part. nginx uses only the first block for a host, so one of the two is hidden.
    package var hostsServedTwice: [String] {
        let embedding = configuration.servers.filter { !$0.isLatchkeys && $0.servesLatchkey }
        return Set(embedding.flatMap(\.serverNames)).intersection(ownHosts).sorted()
    }

    /// What lets a visitor or a cache round the gate, or a program onto the host that Latchkey needs for itself.
    package func faults(of site: NginxSite) -> [LayoutFault] {
        OwnHostAudit(site: adapting(site), configuration: configuration).faults + gateFaults
    }

    package var gateFaults: [LayoutFault] { configuration.servers.flatMap { GateAudit(server: $0).faults } }

    /// A registered app is protected only where its server block asks the gate.
    package func faults(ofGatedHost host: String) -> [LayoutFault] {
        configuration.servers.filter { $0.serverNames.contains(host) && !$0.isGated && $0.servesContent }.map {
            LayoutFault(
                "\($0) serves the gated host \(host) without the gate.",
                fix: "Put this at the top of the block: include \(Part.gateServer.usualPath);")
        }
    }

    /// The parts in use, each where it is; the `requested` parts and `app`; and every snippet.
    /// A `site` without listen addresses keeps those that it was installed with.
    package func plan(for site: NginxSite, adding requested: Set<Part> = [], app: AppBlock? = nil) throws(SystemError)
        -> [PlannedFile]
    {
        let site = adapting(site)
        var files: [PlannedFile] = []
        if app != nil || requested.isEmpty || !requested.allSatisfy(\.isSnippet) {
            files = try parts(of: site, adding: requested, hasApp: app != nil) + appBlocks(of: site, adding: app)
        }
        for part in Part.allCases where part.isSnippet {
            files.append(try file(at: usualPath(of: part), part: part, text: site.text(of: part)))
        }
        return files
    }

    /// The addresses that the installed site was told to listen on.
    package var siteListen: [ListenAddress] { main?.label.listen ?? [] }

    /// Whom nginx's workers run as, if nginx.conf says.
    package var workerUser: String? { configuration.workerUser }

    /// Names a server block of the operator's for the host, unless Latchkey is embedded in one.
    package func otherSite(on host: String) -> String? {
        let blocks = configuration.servers.filter { $0.serverNames.contains(host) }
        return blocks.contains(where: \.servesLatchkey) ? nil : blocks.first { !$0.isLatchkeys }?.description
    }

    private var ownHosts: [String] {
        installed.filter { $0.label.part == .site }.flatMap { $0.file.arguments(of: "server_name") }
    }

    /// The whole site contains the http part, so nginx has exactly one of the two.
    private var main: (file: ConfigurationFile, label: PartLabel)? {
        installed.first { $0.label.part == .site || $0.label.part == .http }
    }

    private func adapting(_ site: NginxSite) -> NginxSite {
        var site = site
        site.additions = path + "/latchkey.d"
        site.hostsOfOperator = hostsOfOperator(under: site.settings)
        site.partsSetExpires = !configuration.hasExpiresAroundParts
        site.hasGatedApp = site.hasGatedApp ?? main?.label.hadGatedApp
        if site.listen.isEmpty { site.listen = main?.label.listen ?? [] }
        return site
    }

    /// The further origins that the operator has embedded Latchkey in, and an RP ID's host that is no origin.
    private func hostsOfOperator(under settings: Settings) -> Set<String> {
        let servers = configuration.servers.filter { !$0.isLatchkeys }
        let embedding = Set(servers.filter(\.servesLatchkey).flatMap(\.serverNames))
        let wellKnownOnly = Set(servers.flatMap(\.serverNames)).intersection([settings.rpID])
            .subtracting(settings.origins.map(\.host) + ownHosts)
        return embedding.union(wellKnownOnly).subtracting([settings.origins[0].host])
    }

    private func parts(of site: NginxSite, adding requested: Set<Part>, hasApp: Bool) throws(SystemError)
        -> [PlannedFile]
    {
        var blockParts = [Part.server, .gateServer].filter { part in
            requested.contains(part) || isEmptyFile(of: part) || installed.contains { $0.label.part == part }
        }
        let mainPart =
            [Part.site, .http].first(where: requested.contains) ?? main?.label.part
            ?? (blockParts.isEmpty ? .site : .http)
        // A host of its own is for gating other hosts, so their part is there before anyone asks for it.
        if hasApp || (mainPart == .site && site.hasHostOfItsOwn), !blockParts.contains(.gateServer) {
            blockParts.append(.gateServer)
        }
        let mainPath = main?.file.path ?? usualPath(of: mainPart)
        var files = [try file(at: mainPath, part: mainPart, text: site.labelledText(of: mainPart))]
        for part in blockParts {
            let paths = installed.filter { $0.label.part == part }.map(\.file.path)
            for path in paths.isEmpty ? [usualPath(of: part)] : paths {
                files.append(try file(at: path, part: part, text: site.labelledText(of: part)))
            }
        }
        return files
    }

    private func appBlocks(of site: NginxSite, adding new: AppBlock?) throws(SystemError) -> [PlannedFile] {
        var blocks = installed.compactMap { file, label in label.app.map { (path: file.path, app: $0) } }
        if let new {
            let place = blocks.first { $0.app.origin.host == new.origin.host }?.path ?? "\(path)/\(new.usualPath)"
            blocks = blocks.filter { $0.path != place } + [(place, new)]
        }
        return try blocks.map { block throws(SystemError) in
            try file(at: block.path, part: nil, text: site.labelledText(of: block.app))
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
