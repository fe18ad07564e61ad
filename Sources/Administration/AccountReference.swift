import Accounts
import MariaDB

/// How an administrator names an account: by any spelling of its username or of its id, or by its external id.
package struct AccountReference: Sendable {
    package enum Reading: String, Sendable {
        case id
        case name = "username"
        case externalID = "external id"
        case either = "username or id"
    }

    let text: String
    let reading: Reading

    package init(_ text: String, as reading: Reading) {
        self.text = text
        self.reading = reading
    }

    func find(in database: Database) throws -> UserID? {
        if reading == .externalID { return try database.users.id(external: ExternalID(text)) }
        let byID = reading == .name ? nil : try database.users.id(spelled: text)
        let byName = reading == .id ? nil : try database.users.account(named: text)?.id
        if let byID, let byName, byID != byName { throw AdministrationError.ambiguous(text, other: byName) }
        return byID ?? byName
    }
}
