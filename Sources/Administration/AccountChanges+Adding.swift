import Accounts
import MariaDB

extension AccountChanges {
    /// Makes an account with no passkey, as for a script that uses a personal token. `details` may name its groups.
    package func add(_ username: Username, with details: AccountUpdate) throws -> ChangedAccount {
        try administrator.transaction(using: [.assign]) {
            guard try work.naming.isFree(username.text) else { throw AdministrationError.usernameTaken(username.text) }
            let account = try work.naming.addAccount(named: username)
            try work.audit.record(.addAccount, about: account.id)
            var details = details
            // A promotion asks what is to become of the passkeys, and there are none.
            details.terms = .keepPasskeys
            return try update(AccountReference(account.id.description, as: .id), details)
        }
    }
}
