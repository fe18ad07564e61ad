import MariaDB

/// Why an operator's command was not carried out. It may name accounts, so it is never shown to a client.
package struct AdministrationError: Error, CustomStringConvertible {
    package let description: String

    init(_ description: String) { self.description = description }
}

/// How an operator names an account: by any spelling of its username or of its id.
package struct AccountReference: Sendable {
    package enum Reading: Sendable {
        case id, name, either
    }

    let text: String
    let reading: Reading

    package init(_ text: String, as reading: Reading) {
        self.text = text
        self.reading = reading
    }
}

extension Accounts {
    /// Anyone may take another's id as their username, so neither reading is ever preferred.
    func resolve(_ reference: AccountReference) throws -> UserID {
        let text = reference.text
        let byID: UserID? =
            reference.reading == .name
            ? nil : try database.value("SELECT id FROM user WHERE id_key = \(UserID(stored: text).key)")
        let byName = reference.reading == .id ? nil : try account(named: text)?.id
        if let byID, let byName, byID != byName {
            throw AdministrationError(
                "\"\(text)\" is ambiguous: it is the id of one account, and the username of the account \(byName). "
                    + "Add --id or --name.")
        }
        guard let id = byID ?? byName else { throw reference.notFound }
        return id
    }
}

extension AccountReference {
    var notFound: AdministrationError {
        let sought =
            switch reading {
            case .id: "id"
            case .name: "username"
            case .either: "username or id"
            }
        return AdministrationError("No account has the \(sought) \"\(text)\".")
    }
}
