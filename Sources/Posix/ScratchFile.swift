import Glibc

/// A new file that only its owner can read. It is removed with this object, unless it has taken another's place.
package final class ScratchFile {
    package let path: String
    package let descriptor: Int32

    /// Its name is `prefix` and a few random letters.
    package init(prefix: String = "/tmp/latchkey-") throws(SystemError) {
        var template = Array((prefix + "XXXXXX").utf8CString)
        descriptor = try SystemError.check(mkstemp(&template), "make a file at \(prefix)")
        _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
        path = String(decoding: template.dropLast().map(UInt8.init(bitPattern:)), as: UTF8.self)
    }

    deinit {
        close(descriptor)
        unlink(path)
    }

    /// What has been written to it, if that is at most a megabyte.
    package var text: String {
        String(decoding: (try? Files.read(path, limit: 1 << 20)) ?? [], as: UTF8.self)
    }

    /// After a crash, `destination` is either as it was or all of this file. It must be in the same folder.
    package func replace(_ destination: String) throws(SystemError) {
        try SystemError.check(fsync(descriptor), "write \(destination)")
        try SystemError.check(rename(path, destination), "replace \(destination)")
        let parent = path.lastIndex(of: "/").map { String(path[...$0]) } ?? "."
        let folder = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
        guard folder >= 0 else { return }
        defer { close(folder) }
        try SystemError.check(fsync(folder), "write \(destination)")
    }
}
