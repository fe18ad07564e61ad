import FoundationEssentials
import Glibc
import Posix
import WireFormats

/// One JSON object a line, on standard error. No query, body, cookie or token is ever passed to it.
package enum Log {
    package enum Level: String {
        case info, warning, error
    }

    package static func write(_ level: Level, _ message: String, _ fields: JSON = [:]) {
        let time = Date().formatted(Date.ISO8601FormatStyle(includingFractionalSeconds: true))
        let head: JSON = ["time": time, "level": level.rawValue, "message": message]
        let members = (head.members ?? []) + (fields.members ?? []).filter { $0.value != .null }
        // One write keeps the lines of different threads apart. A log that cannot be written must not stop sign-ins.
        try? Files.write(JSON.object(members).bytes + [UInt8(ascii: "\n")], descriptor: STDERR_FILENO, named: "the log")
    }

    static func request(_ call: Call, status: Int, failure: APIError?, took duration: Duration) {
        let level: Level = failure.map { $0.status >= 500 ? .error : .warning } ?? .info
        write(
            level, failure?.message ?? "Answered.",
            [
                "request_id": call.requestID, "operation": call.name, "status": status, "code": failure?.code,
                "cause": failure?.cause?.clipped(to: 1000), "address": call.request["REMOTE_ADDR"]?.clipped(to: 45),
                "duration_us": Int(duration / .microseconds(1)),
            ])
    }
}
