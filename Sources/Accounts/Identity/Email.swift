import LatchkeyWire

/// An email address that an account may have. Latchkey sends no mail, so this checks only that it is one address.
package struct Email: Sendable, Equatable {
    package let text: String

    package init(_ typed: String) throws(Refusal) {
        text = typed.trimmed
        guard text.utf8.count <= Limits.emailBytes else {
            throw .invalidEmail("An email address has at most \(Limits.emailBytes) bytes.")
        }
        let parts = text.unicodeScalars.split(separator: "@", omittingEmptySubsequences: false)
        guard parts.count == 2, !parts[0].isEmpty, !parts[1].isEmpty,
            !parts[0].contains(":"),
            !parts[1].contains(where: "<>()\",;:\\".unicodeScalars.contains),
            !text.asciiLowercased.hasPrefix("mailto:"),
            !text.unicodeScalars.contains(where: { $0.isInvisible || $0.properties.isWhitespace })
        else { throw .invalidEmail("Give one email address and nothing else, such as ada@example.com.") }
    }

    package var key: String { Self.key(of: text) }

    /// What two spellings of one address have in common. They are compared as usernames are.
    package static func key(of address: String) -> String { Username.key(of: address) }
}
