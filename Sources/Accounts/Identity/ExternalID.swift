import LatchkeyWire
import MariaDB

/// What the operator's backend calls an account that it manages. It is compared byte for byte.
package struct ExternalID: Sendable, Equatable {
    package let text: String

    package init(_ text: String) throws(Refusal) {
        guard (1...Limits.externalIDBytes).contains(text.utf8.count) else {
            throw .invalidArgument("externalId has 1 to \(Limits.externalIDBytes) bytes.")
        }
        self.text = text
    }

    package static func == (left: ExternalID, right: ExternalID) -> Bool { left.text.isIdentical(toText: right.text) }
}

extension ExternalID: SQLValue {
    package var sqlValue: Value { .text(text) }

    package init?(sqlValue: Value) {
        guard let text = String(sqlValue: sqlValue) else { return nil }
        self.text = text
    }
}
