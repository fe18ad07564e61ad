import Accounts
import LatchkeyWire
import MariaDB

/// Something in an existing database that only its operator can settle.
struct Conflict {
    let problem: String
    let fix: String

    /// A value as SQL that is safe to paste, whatever a user put in it.
    static func literal(_ text: String) -> String {
        let isPlain = text.utf8.allSatisfy { (0x20...0x7e).contains($0) && !"'\\".utf8.contains($0) }
        return isPlain ? "'\(text)'" : "_utf8mb4 X'\(Hex.encode(Array(text.utf8)))'"
    }
}

extension SchemaError {
    init(_ conflicts: [Conflict]) {
        let list = conflicts.map { "\($0.problem.printable)\n    Fix: \($0.fix.printable)\n" }.joined()
        self.init(
            "The database cannot be adopted as it is, and nothing was changed.\n\(list)"
                + "Conflicts: \(conflicts.count). Settle them, then run latchkey migrate again.")
    }
}
