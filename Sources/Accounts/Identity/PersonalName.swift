import LatchkeyWire
import MariaDB

/// A given and a family name, for apps that read no other. Like an email address, they are set by an administrator or
/// a backend, and not by the person.
package struct PersonalName: Sendable, Equatable {
    /// What is to change. A nil name stays as it is, and an empty one is cleared.
    package struct Change: Sendable {
        fileprivate let given: String?
        fileprivate let family: String?

        package static let none: Change = Change(given: nil, family: nil)

        package var isEmpty: Bool { given == nil && family == nil }
    }

    package var given: String?
    package var family: String?

    package init() {}

    /// Reads two columns.
    init(_ row: inout Row) throws {
        given = try row.next()
        family = try row.next()
    }

    package var isEmpty: Bool { given == nil && family == nil }

    package func applying(_ change: Change) -> PersonalName {
        var name = self
        if let given = change.given { name.given = given.nonEmpty }
        if let family = change.family { name.family = family.nonEmpty }
        return name
    }
}

extension PersonalName.Change {
    package init(givenName: String?, familyName: String?) throws(Refusal) {
        given = try givenName?.trimmed.limited(to: Limits.profileTextLength, as: "givenName")
        family = try familyName?.trimmed.limited(to: Limits.profileTextLength, as: "familyName")
    }
}
