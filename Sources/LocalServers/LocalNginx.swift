import Addresses
import Glibc
import NginxSite
import Posix
import Settings

/// An nginx of our own in a folder, serving the site on loopback as the calling user.
///
/// It includes the folder's `latchkey.d/*.conf` in the site's server block, and `http.d/*.conf` beside it.
package struct LocalNginx {
    package var site: NginxSite
    /// Gated hosts to serve on the same port.
    package var apps: [AppBlock] = []
    private let folder: ServerFolder
    private let metrics: ListenAddress?

    package init(in folder: ServerFolder, port: Int, settings: Settings) throws {
        self.folder = folder
        metrics = settings.site.metricsListen
        site = NginxSite(settings: settings)
        site.listen = try Self.loopbackAddresses(port: port)
        site.usesTLS = false
        site.accessLog = nil
        site.additions = folder.path + "/latchkey.d"
    }

    /// The settings that make a site of the folder and port.
    package static func defaults(in folder: ServerFolder, port: Int) -> [Key: String] {
        [
            .rpID: "localhost", .origins: "http://localhost:\(port)", .dialects: "vapor,hanko,express,api",
            .listen: folder.path + "/latchkey.sock", .metricsListen: folder.path + "/metrics.sock",
            .siteRoot: folder.path + "/www",
        ]
    }

    /// Stop it with SIGQUIT to let requests finish.
    package func start() throws -> ChildProcess {
        for name in ["www", "snippets", "latchkey.d", "http.d"] { try Files.makeFolder("\(folder.path)/\(name)") }
        // So that a location can be written as it would be for the machine's own nginx.
        for name in ["fastcgi.conf", "fastcgi_params", "proxy_params", "snippets/fastcgi-php.conf"] {
            symlink("/etc/nginx/\(name)", "\(folder.path)/\(name)")
        }
        for part in NginxSite.Part.allCases where part.isSnippet || part == .gateServer {
            try Files.write(Array(site.labelledText(of: part).utf8), to: "\(folder.path)/\(part.usualPath)")
        }
        for old in Files.matching(folder.path + "/run/app.*.conf") { unlink(old) }
        for app in apps {
            try Files.write(
                Array(site.labelledText(of: app).utf8), to: "\(folder.path)/run/app.\(app.origin.host).conf")
        }
        var limit = rlimit()
        getrlimit(__rlimit_resource_t(RLIMIT_NOFILE.rawValue), &limit)
        let configuration = site.standalone(
            user: geteuid() == 0 ? "root" : nil, descriptors: Int(min(limit.rlim_max, 4096)))
        try Files.write(Array(configuration.utf8), to: folder.path + "/nginx.conf")

        // nginx writes its process id once it listens, and will not replace a socket that a killed one left.
        let pidFile = folder.path + "/run/nginx.pid"
        unlink(pidFile)
        if metrics == .unix(path: folder.path + "/metrics.sock") { unlink(folder.path + "/metrics.sock") }
        let command = ["nginx", "-p", folder.path, "-c", folder.path + "/nginx.conf", "-e", "stderr"]
        return try folder.launch(command, log: "nginx.log") { Files.exists(pidFile) }
    }

    /// `localhost` may mean either address, so both must be ours, unless the machine has no IPv6.
    private static func loopbackAddresses(port: Int) throws -> [ListenAddress] {
        try ["127.0.0.1", "::1"].compactMap { host in
            // The nginx of a run that was just killed may need a moment to go.
            _ = waitUntil(seconds: 0.5) { problem(host: host, port: port)?.code != EADDRINUSE }
            guard let problem = problem(host: host, port: port) else { return .tcp(host: host, port: port) }
            if host == "::1", problem.code != EADDRINUSE { return nil }
            throw Failure("\(problem) Choose another with --port.")
        }
    }

    private static func problem(host: String, port: Int) -> SystemError? {
        do {
            try StreamSocket.checkFree(host: host, port: port)
            return nil
        } catch {
            return error
        }
    }
}
