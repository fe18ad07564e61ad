import Glibc

/// A failed system call, worded for an operator.
package struct SystemError: Error, CustomStringConvertible {
    package let action: String
    package let code: Int32

    /// `action` completes the words "Cannot …".
    package init(_ action: String, code: Int32 = errno) {
        self.action = action
        self.code = code
    }

    package var description: String { "Cannot \(action): \(String(cString: strerror(code)))." }

    /// Passes on a system call's result unless it is negative.
    @discardableResult
    package static func check(_ result: Int32, _ action: @autoclosure () -> String) throws(SystemError) -> Int32 {
        let code = errno
        guard result >= 0 else { throw SystemError(action(), code: code) }
        return result
    }
}
