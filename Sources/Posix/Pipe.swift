import Glibc

/// A pipe from a `ChildProcess` to this process.
package final class Pipe {
    package let readingEnd: Int32
    private var writingEnd: Int32?
    /// For the child's `output`.
    package let writingPath: String

    package init() throws(SystemError) {
        var ends: [Int32] = [-1, -1]
        try SystemError.check(pipe(&ends), "make a pipe")
        for end in ends { _ = fcntl(end, F_SETFD, FD_CLOEXEC) }
        readingEnd = ends[0]
        writingEnd = ends[1]
        writingPath = "/proc/self/fd/\(ends[1])"
    }

    deinit {
        closeWritingEnd()
        close(readingEnd)
    }

    /// Call it once the child has started, or reading would never end.
    package func closeWritingEnd() {
        if let end = writingEnd.take() { close(end) }
    }
}
