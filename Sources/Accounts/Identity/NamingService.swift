import LatchkeyWire
import MariaDB

/// Gives out usernames and email addresses. Apps recognise people by these, so no two accounts may share one.
/// No app sees those of a site's account, which are only labels.
///
/// The changes run in the caller's transaction, which must have locked the account.
package struct NamingService: Service {
    package let work: Work

    /// Whether a new account could have the name at this moment.
    package func isFree(_ username: String) throws -> Bool {
        try database.users.account(named: username) == nil && !isReserved(username, against: nil)
    }

    /// Makes an account that has no passkey.
    package func addAccount(named username: Username) throws -> Account {
        let account = Account(id: .random(), username: username.text, displayName: username.text)
        try database.execute([UserStore.inserting([(account, .random())], at: now)])
        try requireUnreserved(username.text, for: account.id)
        return account
    }

    /// Nil takes the name away.
    package func rename(_ account: Account, to username: Username?) throws {
        guard username.map({ Array($0.text.utf8) }) != account.username.map({ Array($0.utf8) }) else { return }
        try database.users.setUsername(username, for: account.id)
        if let username, account.site == nil { try requireUnreserved(username.text, for: account.id) }
        try reserveName(of: account)
        try record(.renameAccount, of: account, from: account.username, to: username?.text)
    }

    /// Nil takes the address away. An address that is verified stays so when a backend repeats it.
    package func setEmail(_ email: Email?, of account: Account, verified: Bool) throws {
        // Not by key, which also joins different mailboxes, such as ross@ and roß@.
        let isSameAddress =
            email?.text.asciiLowercased.isIdentical(toText: account.email?.asciiLowercased ?? "") == true
        let isVerified = email != nil && (verified || (isSameAddress && account.isEmailVerified))
        guard email?.text != account.email || isVerified != account.isEmailVerified else { return }
        try database.users.setEmail(email, verified: isVerified, for: account.id)
        try record(.changeEmail, of: account, from: account.email, to: email?.text)
    }

    package func changePersonalName(of account: Account, by change: PersonalName.Change) throws {
        let name = account.personalName.applying(change)
        guard name != account.personalName else { return }
        try database.users.setPersonalName(name, for: account.id)
        try work.audit.record(.updateProfile, about: account.id)
    }

    /// Call it after the name is written. That write waits for a rename that is giving the name up, so this check sees
    /// the reservation that the rename made.
    package func requireUnreserved(_ username: String, for id: UserID) throws {
        guard try !isReserved(username, against: id) else { throw Refusal.usernameTaken }
    }

    /// Keeps an account's name from going to anyone else, who would inherit its data in apps that go by name.
    func reserveName(of account: Account) throws {
        guard let username = account.username, account.site == nil, try reservesNames() else { return }
        try database.reservedNames.replace(ReservedName(username, for: account.id))
    }

    package func reservesNames() throws -> Bool { try database.reservedNames.areInForce(isStaff: policy.isStaff) }

    private func isReserved(_ username: String, against id: UserID?) throws -> Bool {
        guard let owner = try database.reservedNames.ownerHash(of: username) else { return false }
        return try owner != id?.retiredHash && reservesNames()
    }

    private func record(_ action: Event.Action, of account: Account, from old: String?, to new: String?) throws {
        let quoted: (String?) -> String = { $0.map { "\"\($0)\"" } ?? "none" }
        try work.audit.record(action, about: account.id, detail: "\(quoted(old)) became \(quoted(new))")
    }
}
