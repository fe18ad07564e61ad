import FoundationEssentials
import LatchkeyWire
import MariaDB

/// What a backend says about one of its users. A nil name stays as it is, and an empty one is cleared.
package struct Enrollee: Sendable {
    let externalID: ExternalID
    let username: Username??
    let displayName: String?
    let email: Email??
    package var personalName: PersonalName.Change = .none

    package init(externalID: String, username: String?, displayName: String?, email: String?) throws(Refusal) {
        self.externalID = try ExternalID(externalID)
        self.username = try username.map { text throws(Refusal) in text.isEmpty ? nil : try Username(text) }
        self.displayName = try displayName?.limited(to: Limits.profileTextLength, as: "displayName").trimmed
        self.email = try email.map { text throws(Refusal) in text.isEmpty ? nil : try Email(text) }
    }

    /// A password manager shows this when there is no username, so an email serves better than a constant.
    fileprivate var firstDisplayName: String {
        displayName?.nonEmpty ?? username??.text ?? email??.text ?? Account.defaultDisplayName
    }
}

/// Lets a backend offer a passkey to one of its own users.
package struct EnrollmentService: Service {
    package let work: Work

    /// Makes the managed account or updates its names, and gives a grant for one passkey.
    package func enroll(_ enrollee: Enrollee, conditionally: Bool, by key: APIKey) throws -> (
        id: UserID, grant: IssuedGrant
    ) {
        try work.audit.attempt(.enroll) { event in
            event.isProven = true
            // Another request may make or delete the account between the lookup and the transaction.
            while true {
                let known = try database.users.id(external: enrollee.externalID, of: key.site)
                event.userID = known
                let enrolled: (UserID, IssuedGrant)? = try database.transaction {
                    let account = try known.map { try lock($0) } ?? create(enrollee, by: key)
                    guard let account else { return nil }
                    try updateNames(of: account, to: enrollee, isNew: known == nil)
                    return (account.id, try grant(to: account.id, conditionally: conditionally, by: key))
                }
                if let enrolled { return enrolled }
            }
        }
    }

    /// Nil if the account is gone.
    private func lock(_ id: UserID) throws -> Account? {
        let isEnabled = try database.users.lock(id)
        guard let account = try database.users.account(id) else { return nil }
        guard isEnabled else { throw Refusal.accountDisabled }
        return account
    }

    /// Nil if the external id has been taken.
    private func create(_ enrollee: Enrollee, by key: APIKey) throws -> Account? {
        guard try database.keys.current(key)?.site == key.site else { throw Refusal.invalidKey }
        let name = enrollee.firstDisplayName
        guard
            let account = try database.users.insertManaged(
                enrollee.externalID, of: key.site, displayName: name, at: now)
        else {
            return nil
        }
        for group in key.groups { try database.groups.add(account.id, to: group) }
        return account
    }

    private func updateNames(of account: Account, to enrollee: Enrollee, isNew: Bool) throws {
        if let username = enrollee.username { try work.naming.rename(account, to: username) }
        if let email = enrollee.email { try work.naming.setEmail(email, of: account, verified: false) }
        try work.naming.changePersonalName(of: account, by: enrollee.personalName)
        if !isNew, let name = enrollee.displayName, !name.isIdentical(toText: account.displayName) {
            try database.users.updateProfile(of: account.id, displayName: name, credo: nil)
            try work.audit.record(.updateProfile, about: account.id)
        }
    }

    /// Past the limit, the new grant replaces the oldest.
    private func grant(to id: UserID, conditionally: Bool, by key: APIKey) throws -> IssuedGrant {
        let grant = IssuedGrant(expiresAt: now + Limits.enrollmentLife)
        try database.grants.insert(
            conditionally ? .conditionalEnrollment : .enrollment, secret: grant.secret, for: id, by: GrantMaker(key),
            at: now, expiresAt: grant.expiresAt)
        for surplus in try database.grants.enrollments(of: id).dropLast(Limits.enrollmentsPerAccount) {
            try database.grants.delete(surplus)
        }
        try work.audit.record(.enroll, about: id, detail: conditionally ? "conditional" : nil)
        return grant
    }
}
