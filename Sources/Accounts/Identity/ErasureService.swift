import MariaDB

/// Removes an account. Its events stay. Those of a personal or a site's account keep nothing that tells whose they were, and those
/// of a staff account keep everything. What it did as an administrator keeps its name either way.
package struct ErasureService: Service {
    /// A longer history would keep the request waiting, so it is left to the sweeper.
    private static let longestHistoryErasedAtOnce: Int = 6000
    private static let batchSize: Int = 2000

    package let work: Work

    /// The caller's transaction must have locked the account. `deletion` is the event that records this.
    package func erase(_ id: UserID, recordedAs deletion: consuming Event) throws {
        guard let account = try database.users.account(id) else { throw Refusal.unknownAccount }
        if account.site == nil { try forgetInvitations(for: account) }
        try work.naming.reserveName(of: account)
        try database.grants.deleteAll(madeBy: id)
        try database.retired.addWithAccount(database.passkeys.all(of: id).map(\.credentialID))
        try database.retired.add(id)
        try database.appSessions.tellApps(of: .all(of: id))
        let kept = policy.isStaff && account.site == nil ? FormerAccount(account) : nil
        if kept == nil { try database.events.deleteAnonymous(about: id) }
        let limit = Self.longestHistoryErasedAtOnce
        if try database.events.hasMore(than: limit, of: id) || database.signInChallenges.hasMore(than: limit, of: id) {
            try database.erasures.deleteAccountLeavingHistory(id, keeping: kept)
        } else {
            try database.events.detachAll(from: id, keeping: kept)
            try database.users.delete(id)
        }

        // An app that follows the events needs the ids, to erase its own data.
        deletion.former = try kept ?? (database.events.areFollowed() ? FormerAccount(idsOf: account) : nil)
        try database.events.insert([deletion])
    }

    /// Erases the long history of an account that is already deleted, in batches that each commit.
    func finish(_ id: UserID, until shouldStop: () -> Bool) throws {
        let kept = try database.erasures.kept(of: id)
        while !shouldStop() {
            let events = try database.events.detach(Self.batchSize, from: id, keeping: kept)
            let challenges = try database.signInChallenges.detach(Self.batchSize, from: id)
            if max(events, challenges) < Self.batchSize { return try database.erasures.remove(id) }
        }
    }

    /// Drops the invitations and unfinished sign-ups that hold the account's name or email. An unused invitation could
    /// also bring the account back, with its groups.
    private func forgetInvitations(for account: Account) throws {
        let (nameKey, emailKey) = (account.username.map(Username.key), account.email.map(Email.key))
        guard nameKey != nil || emailKey != nil else { return }
        for invitation in try database.grants.namedInvitations() {
            let hasName = nameKey != nil && invitation.username.map(Username.key) == nameKey
            let hasEmail = emailKey != nil && invitation.email.map(Email.key) == emailKey
            if hasName || hasEmail { try database.grants.delete(invitation.id) }
        }
        if let username = account.username { try database.registrations.deleteAll(wanting: username) }
    }
}
