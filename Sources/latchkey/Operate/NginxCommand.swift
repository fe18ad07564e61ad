import Addresses
import Administration
import Apps
import Glibc
import LatchkeyServer
import LatchkeyWire
import NginxSite
import Posix
import Settings
import Setup

enum NginxCommand: Command {
    static let name: String = "nginx"
    static let summary: String = "Install or print the site's nginx configuration"
    static let options: [Option] = [install, part, app, .upstream, certificate, key, listen, force, .nginxFolder]
    static let details: String = """
        With --install, it rewrites the parts that nginx uses and every snippet, checks the whole configuration, and
        puts the old files back if nginx -t fails or a location gets round a gate. Without it, it prints one part.

        With --app and --upstream, it writes a server block that passes a gated host to its app. If the host has no
        certificate yet, it gets one with certbot.

        Parts:
          site         A complete site (the default, unless other parts are installed)
          http         For a site you already have: what goes once in the http block,
          server       and what goes at the top of its server block
          gate-server  For the top of a gated host's server block, if you write that yourself
          gate         The snippet that a gated location includes
          optional     The snippet that admits everyone, and names those who are signed in
          public       The snippet that only removes forged Latchkey headers
        """

    private static let install: Option = Option("install", help: "Install or refresh nginx's files, and test them")
    private static let part: Option = Option("part", value: "PART", help: "The part to print, or to install as well")
    private static let app: Option = Option("app", value: "APP", help: "The gated app to write a server block for")
    private static let certificate: Option = Option(
        "certificate", value: "FILE", help: "With --app: its full chain, if not certbot's or the site's")
    private static let key: Option = Option("key", value: "FILE", help: "With --certificate: its key")
    private static let listen: Option = Option(
        "listen", value: "HOST:PORT", help: "Listen only here, not on the origins' ports and port 80; may be repeated")
    private static let force: Option = Option("force", help: "With --install, overwrite files that have been edited")

    static func run(_ arguments: Arguments) throws {
        let parts = try arguments.values(part).map(part(named:))
        guard arguments.has(install) || !(arguments.has(force) || arguments.has(.nginxFolder)) else {
            throw UsageError("--force and --nginx-dir go with --install.")
        }
        let settings = try arguments.settings()
        var site = NginxSite(settings: settings)
        site.hasGatedApp = settings.gatedHosts().map { !$0.isEmpty }
        var block = try appBlock(for: site, under: settings, arguments)
        do {
            let addresses = try arguments.values(listen).map(ListenAddress.init)
            if block == nil { site.listen = addresses } else { block?.listen = addresses }
        } catch {
            throw UsageError("--listen: \(error)")
        }
        guard arguments.has(install) else {
            let text = block.map(site.labelledText(of:)) ?? site.labelledText(of: parts.last ?? .site)
            return try Console.write(Array(text.utf8))
        }
        if let block, !arguments.has(.nginxFolder) { try obtainMissingCertificate(for: block, under: settings) }
        try install(site, adding: Set(parts), app: block, arguments)
    }

    private static func appBlock(for site: NginxSite, under settings: Settings, _ arguments: Arguments) throws
        -> AppBlock?
    {
        guard let reference = arguments.value(app)?.trimmed, let upstream = try arguments.upstreams().last else {
            guard ![app, .upstream, certificate, key].contains(where: arguments.has) else {
                throw UsageError("Give both --app APP and --upstream URL.")
            }
            return nil
        }
        let found = try AppRegistry(settings.administrator()).find(reference)
        guard let origin = found.settings.gate else {
            throw Failure("That app has no gated host. Give it one: latchkey apps update \(found.id) --gate ORIGIN")
        }
        var block = AppBlock(origin: origin, upstream: upstream)
        switch (arguments.value(certificate), arguments.value(key)) {
        case (nil, nil): block.certificate = site.usualCertificate(for: origin)
        case (let chain?, let key?)
        where [chain, key].allSatisfy({ $0.hasPrefix("/") && !$0.unicodeScalars.contains("$") }):
            block.certificate = CertificateFiles(chain: chain, key: key)
        default: throw UsageError("Give both --certificate and --key, as absolute paths without a $.")
        }
        return block
    }

    private static func obtainMissingCertificate(for app: AppBlock, under settings: Settings) throws {
        let host = app.origin.host
        guard SystemUser.isRoot, let chain = app.certificate?.chain, Certbot.mustObtain(chain, for: host) else {
            return
        }
        Certbot.removeChallengeBlock()
        if let other = try NginxFolder(NginxFolder.defaultPath).otherSite(on: host) {
            throw Failure(
                "nginx already has a site for \(host): \(other). Remove it, or include the part gate-server there.")
        }
        Console.note(Certbot.notice(for: host))
        try Certbot(webRoot: settings.site.root).obtainCertificate(for: [host])
    }

    private static func part(named name: String) throws(UsageError) -> NginxSite.Part {
        guard let part = NginxSite.Part(rawValue: name) else {
            throw UsageError("--part is one of: \(NginxSite.Part.allCases.map(\.rawValue).joined(separator: ", ")).")
        }
        return part
    }

    private static func install(
        _ site: NginxSite, adding parts: Set<NginxSite.Part>, app: AppBlock?, _ arguments: Arguments
    ) throws {
        guard !parts.isSuperset(of: [.site, .http]) else {
            throw UsageError("The site contains the http part, so give only one of them.")
        }
        let folder = try NginxFolder(arguments.value(.nginxFolder) ?? NginxFolder.defaultPath)
        guard access(folder.path, W_OK) == 0 else { throw Failure("Cannot write in \(folder.path). Run this as root.") }
        let plan = try folder.plan(for: site, adding: parts, app: app)
        guard site.listen.isEmpty || plan.contains(where: { $0.part == .site }) else {
            throw UsageError("--listen is for the part site, which is not in use.")
        }
        let installer = NginxInstaller(of: site, in: folder)
        let result = try installer.install(plan, overwritingEdits: arguments.has(force))

        if !result.warnings.isEmpty { Console.note(result.warnings) }
        for file in result.written { try Console.print("Wrote \(file.path)") }
        if result.written.contains(where: { !$0.isMissing }) {
            try Console.print("The files that were replaced are in \(installer.backups).")
        }
        let installed = try NginxFolder(folder.path)
        for file in plan where !installed.includes(file) {
            if let advice = missingInclude(of: file, requested: parts) { try Console.print(advice) }
        }
        let verdict = result.written.isEmpty ? "The files were already current, and pass" : "The files pass"
        try Console.print("\(verdict) nginx -t. They take effect when nginx is reloaded.")
    }

    private static func missingInclude(of file: PlannedFile, requested: Set<NginxSite.Part>) -> String? {
        guard let part = file.part else { return "nginx does not read \(file.path). Include it in the http block." }
        guard !part.isSnippet, part != .gateServer || requested.contains(part) else { return nil }
        let place = part == .site || part == .http ? "in the http block" : "at the top of your server block"
        return "nginx does not use the part \(part.rawValue) yet. Put this \(place): include \(part.usualPath);"
    }
}

extension Option {
    static let nginxFolder: Option = Option(
        "nginx-dir", value: "FOLDER", help: "Where nginx.conf is, if not /etc/nginx")
    static let upstream: Option = Option(
        "upstream", value: "URL", help: "With --app: where the app listens, as in http://127.0.0.1:3000")
}

extension Arguments {
    func upstreams() throws(UsageError) -> [Upstream] {
        do {
            return try values(.upstream).map(Upstream.init)
        } catch {
            throw UsageError("--upstream: \(error)")
        }
    }
}
