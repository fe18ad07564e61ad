import FoundationEssentials
import Glibc

/// A running program that cannot outlive this object, nor this process, however that ends.
///
/// It shares a new process group with a shell that waits on a socket of ours. When the socket closes, even by
/// `kill -9`, the shell kills the group, and so whatever the program has started too.
package final class ChildProcess: Sendable {
    package let pid: pid_t
    private let watchdog: pid_t
    private let lifeline: Int32
    private let exitStatus: Locked<Int32?> = Locked(nil)

    /// `input`, `output` and `errors` are paths, and the last two are appended to. Without `errors`, both go to `output`.
    package init(
        _ command: [String], environment: [String: String] = ChildProcess.inheritedEnvironment,
        input: String = "/dev/null", output: String, errors: String? = nil
    ) throws(SystemError) {
        let program = try Self.locate(command.first ?? "")
        var ends: [Int32] = [-1, -1]
        guard socketpair(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0, &ends) == 0 else {
            throw SystemError("start \(program)")
        }
        defer { close(ends[1]) }
        var group: pid_t?
        do throws(SystemError) {
            let leader = try Self.spawn(["/bin/sh", "-c", "trap '' HUP; read -r _; kill -KILL 0"], [:], group: 0) {
                posix_spawn_file_actions_adddup2(&$0, ends[1], STDIN_FILENO)
                posix_spawn_file_actions_addopen(&$0, STDOUT_FILENO, "/dev/null", O_WRONLY, 0)
                posix_spawn_file_actions_adddup2(&$0, STDOUT_FILENO, STDERR_FILENO)
            }
            group = leader
            pid = try Self.spawn([program] + command.dropFirst(), environment, group: leader) {
                let appending = O_WRONLY | O_CREAT | O_APPEND
                posix_spawn_file_actions_addopen(&$0, STDIN_FILENO, input, O_RDONLY, 0)
                posix_spawn_file_actions_addopen(&$0, STDOUT_FILENO, output, appending, 0o600)
                posix_spawn_file_actions_addopen(&$0, STDERR_FILENO, errors ?? output, appending, 0o600)
            }
            watchdog = leader
            lifeline = ends[0]
        } catch {
            close(ends[0])
            if let group { waitpid(group, nil, 0) }
            throw error
        }
    }

    deinit {
        kill()
        close(lifeline)
        waitpid(watchdog, nil, 0)
    }

    package static var inheritedEnvironment: [String: String] { ProcessInfo.processInfo.environment }

    /// Nil while it runs; then its exit status, or 128 plus the signal that ended it.
    package var status: Int32? {
        exitStatus.withLock { known in
            var raw: Int32 = 0
            if known == nil, waitpid(pid, &raw, WNOHANG) == pid {
                known = raw & 0x7f == 0 ? raw >> 8 & 0xff : 128 + raw & 0x7f
            }
            return known
        }
    }

    package func send(_ signal: Int32) {
        // Once collected, the id may belong to another process.
        exitStatus.withLock { if $0 == nil { _ = Glibc.kill(pid, signal) } }
    }

    /// The status, or nil if it still runs after `seconds`.
    @discardableResult
    package func wait(seconds: Double) -> Int32? {
        _ = waitUntil(seconds: seconds) { status != nil }
        return status
    }

    /// Asks it to end, and kills it if it has not after `seconds`.
    @discardableResult
    package func stop(with signal: Int32 = SIGTERM, seconds: Double = 30) -> Int32? {
        send(signal)
        send(SIGCONT)
        wait(seconds: seconds)
        kill()
        return status
    }

    /// Ends it and all that it started, at once.
    package func kill() {
        _ = Glibc.kill(-watchdog, SIGKILL)
        send(SIGKILL)
        wait(seconds: 30)
    }

    /// Servers live in the sbin folders, which an ordinary user's path lacks.
    package static func locate(_ program: String) throws(SystemError) -> String {
        guard !program.contains("/") else { return program }
        let folders: [Substring] =
            (inheritedEnvironment["PATH"] ?? "").split(separator: ":") + ["/usr/bin", "/usr/sbin"]
        guard let path = folders.map({ String($0) + "/" + program }).first(where: { access($0, X_OK) == 0 }) else {
            throw SystemError("run \(program), which must be installed", code: ENOENT)
        }
        return path
    }

    private static func spawn(
        _ command: [String], _ environment: [String: String], group: pid_t,
        files: (inout posix_spawn_file_actions_t) -> Void
    ) throws(SystemError) -> pid_t {
        var (actions, attributes) = (posix_spawn_file_actions_t(), posix_spawnattr_t())
        posix_spawn_file_actions_init(&actions)
        posix_spawnattr_init(&attributes)
        let words = command.map { strdup($0) }
        let variables = environment.map { strdup("\($0)=\($1)") }
        defer {
            posix_spawn_file_actions_destroy(&actions)
            posix_spawnattr_destroy(&attributes)
            for text in words + variables { free(text) }
        }
        files(&actions)

        // Blocked and ignored signals are inherited, and would keep a server from hearing that it should stop.
        var (none, all) = (sigset_t(), sigset_t())
        sigemptyset(&none)
        sigfillset(&all)
        posix_spawnattr_setsigmask(&attributes, &none)
        posix_spawnattr_setsigdefault(&attributes, &all)
        posix_spawnattr_setpgroup(&attributes, group)
        let flags = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP
        posix_spawnattr_setflags(&attributes, Int16(flags))

        var pid: pid_t = 0
        let code = posix_spawn(&pid, command[0], &actions, &attributes, words + [nil], variables + [nil])
        guard code == 0 else { throw SystemError("start \(command[0])", code: code) }
        return pid
    }
}
