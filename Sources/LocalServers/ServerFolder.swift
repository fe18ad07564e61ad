import Glibc
import Posix

/// The folder that private servers keep their files in, held by one process at a time.
package final class ServerFolder: Sendable {
    /// The absolute path, for people.
    package let realPath: String
    /// A path that is safe in a socket address, a shell script and a configuration file. Where the real one is too
    /// long or odd for that, this leads through /proc to the open folder, and is good while this object lives.
    package let path: String
    private let descriptor: Int32

    package init(_ folder: String) throws {
        try Files.makeFolder(folder, mode: 0o700)
        realPath = try Files.resolve(folder)
        let descriptor = open(realPath, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
        self.descriptor = try SystemError.check(descriptor, "open the folder \(realPath)")
        let isPlain = realPath.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "/._-".contains($0)) }
        path = isPlain && realPath.utf8.count <= 80 ? realPath : "/proc/\(getpid())/fd/\(descriptor)"

        guard waitUntil(seconds: 1, { flock(descriptor, LOCK_EX | LOCK_NB) == 0 }) else {
            throw Failure("Another Latchkey is using \(realPath). Stop it, or choose another --dir.")
        }
        guard access(realPath, W_OK) == 0 else { throw SystemError("write in \(realPath)") }
        try Files.makeFolder(path + "/run", mode: 0o700)
    }

    deinit { close(descriptor) }

    /// Starts a server and returns once `isReady`. Its output goes to the file `log` in this folder.
    func launch(_ command: [String], log: String, isReady: () -> Bool) throws -> ChildProcess {
        let process = try ChildProcess(command, output: "\(path)/\(log)")
        guard waitUntil(seconds: 120, { process.status != nil || isReady() }), process.status == nil else {
            throw failure(of: command[0], log: log)
        }
        return process
    }

    func failure(of program: String, log: String) -> Failure {
        let bytes = (try? Files.read("\(path)/\(log)", limit: 1 << 26)) ?? []
        let ending = String(decoding: bytes, as: UTF8.self).split(separator: "\n").suffix(8)
        return Failure("\(program) failed. The end of \(realPath)/\(log):\n" + ending.joined(separator: "\n"))
    }
}
