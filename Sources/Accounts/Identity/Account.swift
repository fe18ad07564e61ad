import MariaDB

/// A person's profile.
package struct Account: Sendable {
    /// For a query that calls the `user` table `u`.
    static let columns: SQL = "u.id, u.username, u.display_name, u.credo"

    package let id: UserID
    package let username: String?
    package var displayName: String
    package var credo: String = ""

    /// What an authenticator or a page calls the account.
    package var name: String { username ?? displayName }
}

extension Account {
    init(_ row: inout Row) throws {
        self.init(id: try row.next(), username: try row.next(), displayName: try row.next(), credo: try row.next())
    }
}

extension Accounts {
    func account(_ id: UserID) throws -> Account? {
        try database.first(
            "SELECT \(Account.columns) FROM user u WHERE u.id = \(id) AND u.pending_until IS NULL", Account.init)
    }

    func account(named name: String) throws -> Account? {
        try database.first(
            "SELECT \(Account.columns) FROM user u WHERE u.username_key = \(Username.key(of: name))", Account.init)
    }
}

extension String {
    /// The text, unless it is longer than its column.
    func limited(to limit: Int, as argument: String) throws(Refusal) -> String {
        guard unicodeScalars.count <= limit else {
            throw .invalidArgument("\(argument) is longer than \(limit) characters.")
        }
        return self
    }
}
