import Glibc

extension SystemError {
    /// Passes on a system call's result unless it is negative.
    @discardableResult
    package static func check(_ result: Int32, _ action: @autoclosure () -> String) throws(SystemError) -> Int32 {
        let code = errno
        guard result >= 0 else { throw SystemError(action(), code: code) }
        return result
    }
}
