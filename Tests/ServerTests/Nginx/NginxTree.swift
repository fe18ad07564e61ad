import Addresses
import Foundation
import Harness
import NginxSite
import Posix
import Settings
import Testing

/// An nginx configuration folder that is laid out like Debian's, inside a temporary folder.
struct NginxTree {
    let root: TemporaryFolder
    var path: String { root.path + "/etc/nginx" }

    init(in root: TemporaryFolder) throws {
        self.root = root
        let temporary = ["client_body", "fastcgi", "proxy", "scgi", "uwsgi"].map {
            "\($0)_temp_path \(root.path)/\($0);"
        }
        try write(
            "nginx.conf",
            """
            daemon off; user \(NSUserName()); pid \(root.path)/nginx.pid; error_log stderr;
            events {}
            http {
                \(temporary.joined()) access_log off;
                include conf.d/*.conf;
                include "\(path)/sites-enabled/*";  # include unused/*;
            }
            """)
    }

    @discardableResult
    func write(_ name: String, _ text: String) throws -> String { try root.write("etc/nginx/" + name, text) }
    func read(_ name: String) -> String { root.read("etc/nginx/" + name) }

    /// Installs the text that `latchkey nginx` printed, with the machine's own folders moved in here.
    func writeSite(_ printed: String) throws {
        let moved = printed.replacing("/etc/nginx", with: path).replacing("/var/log/nginx", with: root.path)
        try write("conf.d/latchkey.conf", moved)
    }

    /// What `latchkey nginx --install` does, but with no log in /var/log. Gives the paths that it wrote.
    @discardableResult
    func install(
        _ settings: Settings, listen: [ListenAddress] = [], adding parts: Set<NginxSite.Part> = [],
        app: AppBlock? = nil,
        overwritingEdits: Bool = false
    ) throws -> [String] {
        var site = NginxSite(settings: settings)
        site.accessLog = nil
        site.listen = listen
        let folder = try NginxFolder(path)
        let plan = try folder.plan(for: site, adding: parts, app: app)
        return try NginxInstaller(of: site, in: folder).install(plan, overwritingEdits: overwritingEdits).written.map(
            \.path)
    }

    func start() throws -> ChildProcess {
        let pidFile = root.path + "/nginx.pid"
        unlink(pidFile)
        let nginx = try ChildProcess(["nginx", "-c", path + "/nginx.conf"], output: root.path + "/nginx.log")
        _ = waitUntil(seconds: 30) { !root.read("nginx.pid").isEmpty || nginx.status != nil }
        try #require(nginx.status == nil, "\(root.read("nginx.log"))")
        return nginx
    }
}
