import NginxSite
import Posix

/// Opens the pool's socket to nginx's workers where they do not run as `www-data`, as with nginx.org's packages.
enum SocketGroup {
    private static let folder: String = "/etc/systemd/system/latchkey.socket.d"
    /// It sorts before the file of `systemctl edit`, so an operator's own choice counts.
    private static let file: String = folder + "/nginx-group.conf"

    static func follow(_ nginx: NginxFolder) throws {
        guard let name = nginx.workerUser, let user = SystemUser(named: name) else { return }
        let text = Array("# nginx's workers run as \(name).\n[Socket]\nSocketGroup=\(user.group)\n".utf8)
        let present = try? Files.read(file, limit: 4096)
        guard present != text, present != nil || name != "www-data" else { return }
        try Files.makeFolder(folder)
        try Files.write(text, to: file)
        try Systemd.readUnitsAgain()
        try Systemd.run("try-restart", unit: "latchkey.socket")
    }
}
