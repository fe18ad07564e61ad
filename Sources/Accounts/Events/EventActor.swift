import MariaDB

/// Who administered: the one that an event names, or that made a link or an invitation.
package struct EventActor: Sendable, Equatable {
    package enum Kind: String, Sendable, SQLValue {
        case command, person, key
    }

    package static let command: EventActor = EventActor(kind: .command, id: nil, name: nil)
    package static let unnamedPerson: EventActor = EventActor(kind: .person, id: nil, name: nil)

    package let kind: Kind
    /// The account's or the key's id. Nil for the command line, and for a person who is not to be named.
    package let id: String?
    package let name: String?

    /// Such as `command`, `key:billing` or `person:ada`.
    package var label: String { name.map { "\(kind.rawValue):\($0)" } ?? kind.rawValue }
}

extension EventActor {
    package init(_ account: Account) { self.init(kind: .person, id: account.id.description, name: account.name) }
    package init(_ key: APIKey) { self.init(kind: .key, id: key.id, name: key.name) }

    /// Reads three columns: the kind, the id and the name. Nil if the kind is null.
    package init?(_ row: inout Row) throws {
        let kind: Kind? = try row.next()
        let id: String? = try row.next()
        let name: String? = try row.next()
        guard let kind else { return nil }
        self.init(kind: kind, id: id, name: name)
    }
}
