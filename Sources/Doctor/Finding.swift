import LatchkeyWire

/// One thing that the doctor looked at. Whatever is not well comes with its fix.
package enum Finding: Error {
    case ok(String)
    case warning(String, fix: String)
    case problem(String, fix: String)

    package var isProblem: Bool { if case .problem = self { true } else { false } }

    package var text: String {
        let (level, message, fix) = parts
        let label = level + String(repeating: " ", count: 9 - level.count)
        return label + message.printable + (fix.map { "\n         Fix: \($0.printable)" } ?? "")
    }

    package var json: JSON { ["level": parts.level, "message": parts.message, "fix": parts.fix] }

    private var parts: (level: String, message: String, fix: String?) {
        switch self {
        case .ok(let message): ("ok", message, nil)
        case .warning(let message, let fix): ("warning", message, fix)
        case .problem(let message, let fix): ("problem", message, fix)
        }
    }
}
