import Glibc
import LatchkeyWire
import Posix

/// Standard output carries a command's result, and standard error everything else. Neither is buffered.
enum Console {
    /// Whether a person is watching standard error, so that progress is worth showing.
    static var isInteractive: Bool { isatty(STDERR_FILENO) == 1 }

    /// Prints a line. A full disk or a closed pipe fails the command.
    static func print(_ line: String) throws(SystemError) {
        try write(Array(line.utf8) + [UInt8(ascii: "\n")])
    }

    static func write(_ bytes: [UInt8]) throws(SystemError) {
        try Files.write(bytes, descriptor: STDOUT_FILENO, named: "standard output")
    }

    /// Shows the program's own picture on standard error, with its colours.
    static func draw(_ lines: [String]) {
        try? Files.write(
            Array(lines.map { $0 + "\n" }.joined().utf8), descriptor: STDERR_FILENO, named: "standard error")
    }

    /// Tells the person something on standard error, with any character that would steer a terminal spelled out.
    static func note(_ text: String) {
        let lines = text.split(separator: "\n", omittingEmptySubsequences: false).map { String($0).printable + "\n" }
        // A failure to report has nowhere to be reported.
        try? Files.write(Array(lines.joined().utf8), descriptor: STDERR_FILENO, named: "standard error")
    }
}
