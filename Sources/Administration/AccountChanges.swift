import Accounts
import MariaDB
import PasskeyVerifier

/// Changes to one account that are made together or not at all. A nil member changes nothing.
package struct AccountUpdate {
    /// `.some(nil)` takes the name away, and likewise for the email.
    package var username: Username??
    package var email: Email??
    package var displayName: String?
    package var personalName: PersonalName.Change = .none
    package var isDisabled: Bool?
    /// All the groups that the account is to be in.
    package var groups: Set<GroupName>?
    /// Groups to join besides. None may give a role, since a promotion needs a decision about the account.
    package var addedGroups: Set<GroupName> = []
    package var terms: PromotionTerms = .unstated

    package init(isDisabled: Bool? = nil) { self.isDisabled = isDisabled }

    /// Reads what was typed. An empty username or email takes it away.
    package init(username: String?, displayName: String?, email: String?) throws(Refusal) {
        if let username { self.username = .some(username.isEmpty ? nil : try Username(username)) }
        if let email { self.email = .some(email.isEmpty ? nil : try Email(email)) }
        self.displayName = try displayName?.limited(to: Limits.profileTextLength, as: "displayName")
    }

    var powers: [Power] {
        let edits =
            username != nil || email != nil || displayName != nil || !personalName.isEmpty || isDisabled == false
        let assigns = groups != nil || !addedGroups.isEmpty || terms != .unstated
        return [.disable] + (edits ? [.edit] : []) + (assigns ? [.assign] : [])
    }
}

/// Edits, disables, signs out and deletes accounts, and removes their passkeys.
package struct AccountChanges: AdministrativeService {
    let administrator: Administrator

    package func update(_ reference: AccountReference, _ update: AccountUpdate) throws -> ChangedAccount {
        try administrator.change(reference, using: update.powers, on: update.terms) { target, changed in
            let account = target.account
            if let username = update.username { try work.naming.rename(account, to: username) }
            if let email = update.email {
                try work.naming.setEmail(email, of: account, verified: administrator.role != .backend)
            }
            try work.naming.changePersonalName(of: account, by: update.personalName)
            if let displayName = update.displayName, displayName != account.displayName {
                try database.users.updateProfile(of: account.id, displayName: displayName, credo: nil)
                try work.audit.record(.updateProfile, about: account.id)
            }
            if let groups = update.groups { try administrator.groups.replace(of: target, with: groups) }
            if !update.addedGroups.isEmpty { try administrator.groups.addOrdinary(update.addedGroups, to: target) }
            if let isDisabled = update.isDisabled { changed.endedSessions += try setDisabled(isDisabled, target) }
        }
    }

    /// Carries out the terms on a locked account that has just been changed.
    func apply(_ terms: PromotionTerms, to changed: inout ChangedAccount, isPromoted: Bool) throws {
        let id = changed.overview.account.id
        if terms == .cleanStart {
            changed.endedSessions += try removeEveryWayIn(to: id)
            let takesLink = !changed.overview.isDisabled && changed.overview.account.site == nil
            if takesLink { changed.link = try administrator.grants.insertLink(to: id) }
        } else {
            guard isPromoted else { return }
            let isOpenedByHelpdesk = changed.overview.openedByHelpdeskAt != nil
            guard terms == .keepPasskeys || !(isOpenedByHelpdesk || policy.hasOtherWebOrigins) else {
                throw AdministrationError.cleanStartRequired(isOpenedByHelpdesk: isOpenedByHelpdesk)
            }
            if isOpenedByHelpdesk { changed.warnings = [.openedByHelpdesk] }
            // An earlier token would carry the new group into its app.
            try database.personalTokens.deleteAll(of: id)
            // A registration can claim the first origin for its session, and an ordinary account's links work anywhere.
            changed.endedSessions += try endSessions(of: id, as: .endSessions)
        }
        changed.overview = try administrator.directory.overview(of: id) ?? changed.overview
    }

    /// After a break-in the recovery codes and tokens must go too, since the intruder may have made them. So must any links and
    /// invitations that the account made for others.
    package func signOutEverywhere(_ reference: AccountReference, revokingCodes: Bool) throws -> ChangedAccount {
        try administrator.change(reference, using: [.signOut]) { target, changed in
            let id = target.account.id
            if revokingCodes {
                try database.grants.deleteAll(.recovery, of: id)
                try database.grants.deleteAll(madeBy: id)
                try database.personalTokens.deleteAll(of: id)
                try work.audit.record(.revokeRecoveryCodes, about: id)
            }
            changed.endedSessions = try endSessions(of: id, as: .endSessions)
        }
    }

    /// It may be the account's last. The sessions that it started end with it.
    package func removePasskey(_ id: CredentialID, of reference: AccountReference) throws -> ChangedAccount {
        try administrator.change(reference, using: [.removePasskeys]) { target, changed in
            let owner = target.account.id
            guard let passkey = try database.passkeys.all(of: owner).first(where: { $0.credentialID == id }) else {
                throw Refusal.unknownPasskey
            }
            let sessions = try work.sessions.all(of: owner).count
            try remove(passkey, of: owner)
            changed.endedSessions = sessions - (try work.sessions.all(of: owner).count)
        }
    }

    package func renamePasskey(_ id: CredentialID, of reference: AccountReference, to name: String) throws -> Passkey {
        try administrator.withLocked(reference, using: [.edit]) { target in
            var event = work.audit.event(.renamePasskey, about: target.account.id)
            let passkey = try work.passkeys.rename(id, of: target.account.id, to: name, noting: &event)
            try database.events.insert([event])
            return passkey
        }
    }

    /// Returns the account as it was.
    package func delete(_ reference: AccountReference) throws -> AccountOverview {
        try administrator.withLocked(reference, using: [.delete]) { target in
            try administrator.requireAnotherAdministrator(besides: target)
            try work.erasure.erase(target.account.id, recordedAs: work.audit.event(.deleteAccount))
            return target
        }
    }

    /// Lets another account take a username that one has had.
    package func release(_ username: Username) throws {
        try administrator.transaction(using: [.releaseNames]) {
            guard try database.reservedNames.delete(username.text) else {
                throw AdministrationError.nameNotReserved(username.text)
            }
            try work.audit.record(.releaseUsername, about: nil, detail: username.text)
        }
    }

    /// Enabling also ends any sessions. A sign-in that raced the disabling may have left one, and disabling in SQL
    /// leaves all.
    private func setDisabled(_ isDisabled: Bool, _ target: AccountOverview) throws -> Int {
        guard isDisabled || target.isDisabled else { return 0 }
        if isDisabled { try administrator.requireAnotherAdministrator(besides: target) }
        try database.users.setDisabled(isDisabled, for: target.account.id)
        try database.personalTokens.deleteAll(of: target.account.id)
        return try endSessions(of: target.account.id, as: isDisabled ? .disableAccount : .enableAccount)
    }

    /// Returns how many sessions ended.
    private func removeEveryWayIn(to id: UserID) throws -> Int {
        let count = try endSessions(of: id, as: .cleanStart)
        for passkey in try database.passkeys.all(of: id) { try remove(passkey, of: id) }
        try database.grants.deleteAll(.recovery, of: id)
        try database.grants.deleteAll(madeBy: id)
        try database.personalTokens.deleteAll(of: id)
        try database.users.setOpenedByHelpdesk(at: nil, for: id)
        return count
    }

    private func remove(_ passkey: Passkey, of id: UserID) throws {
        try work.passkeys.remove(passkey, of: id)
        var event = work.audit.event(.deletePasskey, about: id, detail: passkey.name)
        event.passkeyID = passkey.id
        try database.events.insert([event])
    }

    private func endSessions(of id: UserID, as action: Event.Action) throws -> Int {
        if action != .enableAccount { try database.appSessions.tellApps(of: .all(of: id)) }
        let count = try work.sessions.endSessionsAndLinks(of: id)
        try work.audit.record(action, about: id, detail: "sessions ended: \(count)")
        return count
    }
}
