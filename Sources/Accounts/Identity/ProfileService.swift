import LatchkeyWire
import MariaDB

/// Lets a signed-in person edit or delete their account.
package struct ProfileService: Service {
    package let work: Work

    /// A nil value stays as it is. `username` is ignored if the account has one, since some apps send it back.
    package func update(username: String?, displayName: String?, credo: String?, in session: Session) throws -> Account
    {
        let displayName = try displayName?.limited(to: Limits.profileTextLength, as: "displayName")
        let credo = try credo?.limited(to: Limits.profileTextLength, as: "credo")
        return try work.ownChanges.make(.updateProfile, in: session) { _ in
            let id = session.account.id
            if let username = username?.nonEmpty, let account = try database.users.account(id), account.username == nil
            {
                try requireOwnership(of: account)
                try work.naming.rename(account, to: try Username(username))
            }
            try database.users.updateProfile(of: id, displayName: displayName, credo: credo)
            return try database.users.account(id) ?? session.account
        }
    }

    package func deleteAccount(of session: Session) throws {
        try work.audit.attempt(.deleteAccount) { event in
            event.attribute(to: session)
            try requireOwnership(of: session.account)
            // The PassKeysDemo app cannot confirm. It is the one client that keeps cookies and is no browser.
            let isAppWithCookies = session.mode == .cookie && !session.isFromBrowser
            if !isAppWithCookies { try work.sessions.requireFresh(session) }
            try database.transaction {
                try work.ownChanges.lockAccount(of: session)
                try work.roles.requireAnotherAdministrator(besides: session.account.id)
                try work.erasure.erase(session.account.id, recordedAs: Event(.deleteAccount, at: now, by: nil))
            }
        }
    }

    private func requireOwnership(of account: Account) throws(Refusal) {
        guard !account.isManaged else { throw .managedAccount }
        guard !policy.isStaff else { throw .staffAccount }
    }
}
