import MariaDB

/// An account as an operator's change left it.
package struct ChangedAccount: Sendable {
    package let overview: AccountOverview
    package let endedSessions: Int
}

extension Accounts {
    package func disable(_ reference: AccountReference) throws -> ChangedAccount {
        try alter(reference) { target in
            try database.execute("UPDATE user SET disabled = TRUE WHERE id = \(target.account.id)")
            return try endSessions(of: target.account.id, as: .disableAccount)
        }
    }

    /// Ends sessions too: a sign-in that raced the disabling may have left one, and an `UPDATE` leaves them all.
    package func enable(_ reference: AccountReference) throws -> ChangedAccount {
        try alter(reference) { target in
            guard target.isDisabled else { return 0 }
            try database.execute("UPDATE user SET disabled = FALSE WHERE id = \(target.account.id)")
            return try endSessions(of: target.account.id, as: .enableAccount)
        }
    }

    /// After a break-in the recovery codes must go too, since the intruder may have made them.
    package func signOutEverywhere(_ reference: AccountReference, revokingCodes: Bool) throws -> ChangedAccount {
        try alter(reference) { target in
            if revokingCodes {
                try deleteRecoveryCodes(of: target.account.id)
                try recordCommand(.revokeRecoveryCodes, about: target.account.id)
            }
            return try endSessions(of: target.account.id, as: .endSessions)
        }
    }

    /// Returns the account as it was.
    package func delete(_ reference: AccountReference) throws -> AccountOverview {
        try administer(reference) { target in
            try erase(target.account.id)
            try recordCommand(.deleteAccount, about: nil)
            return target
        }
    }

    package func add(_ reference: AccountReference, to groups: Set<GroupName>) throws -> ChangedAccount {
        try alter(reference) { target in
            let new = groups.map(\.text).filter { !target.groups.contains($0) }.sorted()
            try requireRoom(forGroups: target.groups.count + new.count)
            for name in new {
                try database.execute("INSERT INTO usergroup (user_id, name) VALUES (\(target.account.id), \(name))")
                try recordCommand(.addToGroup, about: target.account.id, name)
            }
            return 0
        }
    }

    /// Refuses a group that the account is not in, since a slip of the finger would leave it its access.
    package func remove(_ reference: AccountReference, from groups: Set<GroupName>) throws -> ChangedAccount {
        try alter(reference) { target in
            for name in groups.map(\.text).sorted() {
                guard target.groups.contains(name) else {
                    let actual = target.groups.isEmpty ? "none" : target.groups.joined(separator: ", ")
                    throw AdministrationError("The account is not in the group \(name). Its groups: \(actual).")
                }
                try database.execute("DELETE FROM usergroup WHERE user_id = \(target.account.id) AND name = \(name)")
                try recordCommand(.removeFromGroup, about: target.account.id, name)
            }
            return 0
        }
    }

    /// Runs `body` in a transaction that has locked the account.
    func administer<Result>(_ reference: AccountReference, _ body: (AccountOverview) throws -> Result) throws -> Result
    {
        try database.transaction {
            let id = try resolve(reference)
            try lock(id)
            guard let target = try overview(of: id) else { throw reference.notFound }
            return try body(target)
        }
    }

    func recordCommand(_ action: Event.Action, about id: UserID?, _ detail: String? = nil) throws {
        try record([commandEvent(action, about: id, detail)])
    }

    func commandEvent(_ action: Event.Action, about id: UserID?, _ detail: String? = nil) -> Event {
        var event = Event(action, at: now, by: .command)
        (event.userID, event.detail) = (id, detail)
        return event
    }

    func requireRoom(forGroups count: Int) throws(AdministrationError) {
        guard count <= Limits.groupsPerAccount else {
            throw AdministrationError("An account can be in \(Limits.groupsPerAccount) groups.")
        }
    }

    /// `change` returns how many sessions it ended.
    private func alter(_ reference: AccountReference, change: (AccountOverview) throws -> Int) throws -> ChangedAccount
    {
        try administer(reference) { target in
            let ended = try change(target)
            return ChangedAccount(overview: try overview(of: target.account.id) ?? target, endedSessions: ended)
        }
    }

    private func endSessions(of id: UserID, as action: Event.Action) throws -> Int {
        let count = try endSessionsAndLinks(of: id)
        try recordCommand(action, about: id, "sessions ended: \(count)")
        return count
    }
}
