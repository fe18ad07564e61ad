import FoundationEssentials
import Glibc
import LatchkeyWire

/// One JSON object a line, on standard error. No query, body, cookie or token is ever passed to it.
package enum Log {
    package enum Level: String {
        case info, warning, error
    }

    private static let output: LineWriter = LineWriter(descriptor: STDERR_FILENO) { dropped in
        line(.warning, "Log lines were dropped, because standard error was not being read.", ["dropped": dropped])
    }

    /// How many lines standard error had no room for. A log that cannot be written must not stop sign-ins.
    package static var droppedLines: Int { output.droppedLines }

    package static func write(_ level: Level, _ message: String, _ fields: JSON = [:]) {
        output.write(line(level, message, fields))
    }

    private static func line(_ level: Level, _ message: String, _ fields: JSON) -> [UInt8] {
        let time = Date().formatted(Date.ISO8601FormatStyle(includingFractionalSeconds: true))
        let head: JSON = ["time": time, "level": level.rawValue, "message": message]
        let members = (head.members ?? []) + (fields.members ?? []).filter { $0.value != .null }
        return JSON.object(members).bytes + [UInt8(ascii: "\n")]
    }
}
