import Addresses
import Glibc
import LatchkeyWire
import Posix
import Settings

/// Whoever can connect to the pool can claim any address and read the metrics, so nginx alone should be able to.
struct SocketCheck {
    let settings: Settings
    let nginxUser: String?
    /// Whom the machine's own nginx runs as.
    let usualUser: String

    func findings() -> [Finding] {
        switch settings.listen {
        case .unix(let path):
            return [listening] + permissions(of: path)
        case .tcp(let host, _) where HostAndPort.loopbackNames.contains(host):
            return [listening]
        case .tcp:
            let fix = "Let only the nginx hosts reach that port, by a firewall or a private network."
            return [listening, .warning("Other machines can reach the pool at \(settings.listen).", fix: fix)]
        }
    }

    private var listening: Finding {
        do {
            _ = try settings.listen.connect()
            return .ok("The pool's socket \(settings.listen) takes connections.")
        } catch let error where error.code == EACCES {
            return .warning("\(error)", fix: "Run the doctor as root.")
        } catch {
            return .problem(
                "The pool is not listening. \(error)",
                fix: "Run systemctl start latchkey, or latchkey serve; or correct \(Key.listen.name).")
        }
    }

    private func permissions(of path: String) -> [Finding] {
        var socket = stat()
        guard stat(path, &socket) == 0 else { return [] }
        guard socket.st_mode & S_IWOTH == 0 else {
            return [.problem("The socket's permissions admit every user.", fix: "Run chmod 660 \(path)")]
        }
        // A trial on localhost has an nginx of its own, which runs as the same user as the pool.
        guard let name = nginxUser ?? (settings.origins[0].isSecure ? usualUser : nil) else { return [] }
        guard let user = SystemUser(named: name) else {
            return [.warning("There is no user \(name).", fix: "Name nginx's user with --nginx-user.")]
        }
        let resolved = (try? Files.resolve(path)) ?? path
        let folders = resolved.indices.filter { resolved[$0] == "/" }.map { String(resolved[...$0]) }
        let closedFolder = folders.first { !user.may(S_IXOTH, at: $0) }
        guard closedFolder != nil || !user.may(S_IWOTH, at: path) else {
            return [.ok("The socket's permissions admit nginx's user \(name), and no stranger.")]
        }
        let message = "The permissions of \(closedFolder ?? path) keep nginx's user \(name) from the socket."
        let fix = "Put it in a folder that \(name) can enter and that has \(name)'s group, as /run/latchkey does."
        return [
            nginxUser == nil
                ? .warning(message, fix: fix + " If nginx runs as another user, name it with --nginx-user.")
                : .problem(message, fix: fix)
        ]
    }
}
