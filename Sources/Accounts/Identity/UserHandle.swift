import LatchkeyWire
import MariaDB

/// What a device stores with a passkey to tell its account, as WebAuthn's `user.id`.
///
/// A page under the RP ID that knows an account's handle can tell the device to drop or rename its passkeys. Apps are
/// told the account's id, so a new account's handle is not that id.
package struct UserHandle: Sendable, Hashable {
    package let bytes: [UInt8]

    package var base64URL: String { Base64.url(bytes) }

    /// For an account that has no handle of its own.
    init(_ id: UserID) { bytes = id.handle }

    /// The text of a UUID, since some apps read a handle as one.
    static func random() -> UserHandle { UserHandle(.random()) }
}

extension UserHandle: SQLValue {
    package var sqlValue: Value { .text(base64URL) }

    package init?(sqlValue: Value) {
        guard let bytes = String(sqlValue: sqlValue).flatMap(Base64.decode) else { return nil }
        self.bytes = bytes
    }
}
