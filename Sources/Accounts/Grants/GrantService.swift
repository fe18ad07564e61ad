import FoundationEssentials
import LatchkeyWire
import MariaDB

/// A link or invitation that has just been made. Only the hash of its secret is stored.
package struct IssuedGrant: Sendable {
    package let secret: String = GrantSecret.forLink()
    package let expiresAt: Date

    package init(expiresAt: Date) { self.expiresAt = expiresAt }
}

/// Makes, finds and spends one-time secrets.
package struct GrantService: Service {
    package let work: Work

    /// Replaces any earlier codes.
    package func createRecoveryCodes(in session: Session) throws -> [String] {
        try work.ownChanges.make(.createRecoveryCodes, in: session) { _ in
            guard try allowsRecoveryCodes(for: session.account.id) else { throw Refusal.linkRequired }
            try requirePermission(toMakeGrantsIn: session)
            try database.grants.deleteAll(.recovery, of: session.account.id)
            let codes = (0..<Limits.recoveryCodes).map { _ in GrantSecret.recoveryCode() }
            for code in codes {
                try database.grants.insert(.recovery, secret: code, for: session.account.id, at: now, expiresAt: nil)
            }
            return codes
        }
    }

    package func recoveryCodesLeft(of id: UserID) throws -> Int {
        try allowsRecoveryCodes(for: id) ? database.grants.count(.recovery, of: id) : 0
    }

    /// A link for adding another device. It ends with the session, and past the limit it replaces the oldest.
    package func createLink(in session: Session) throws -> IssuedGrant {
        try work.ownChanges.make(.createLink, in: session) { _ in
            try requirePermission(toMakeGrantsIn: session)
            let link = IssuedGrant(expiresAt: now + Limits.ownLinkLife)
            try database.grants.insert(
                .link, secret: link.secret, for: session.account.id, from: session.id, at: now,
                expiresAt: link.expiresAt)
            for id in try database.grants.ownLinks(of: session.account.id).dropLast(Limits.linksPerAccount) {
                try database.grants.delete(id)
            }
            return link
        }
    }

    /// What a grant is for, so that a page can name the account. This spends nothing, because mail scanners open links.
    package func describe(_ secret: String) throws -> (grant: OneTimeSecret, account: Account?) {
        do {
            let grant = try find(secret, ofKinds: OneTimeSecret.Kind.allCases)
            return (grant, try grant.userID.flatMap(database.users.account))
        } catch let refusal as Refusal {
            noteRefusedReading(refusal)
            throw refusal
        }
    }

    /// Reading never depends on writing, so the event is left to the bookkeeper. An address has one waiting note at
    /// most, so that a flood cannot push out the other notes.
    private func noteRefusedReading(_ refusal: Refusal) {
        var event = work.audit.event(.readGrant)
        event.refusal = refusal
        work.site.bookkeeper.note(about: "grant refused to \(work.caller.address)") { [event] database in
            try database.events.insert([event])
            try database.events.trimAnonymous(about: nil, keeping: Limits.anonymousEventsWithoutAccount)
        }
    }

    func find(_ secret: String, ofKinds kinds: [OneTimeSecret.Kind]) throws -> OneTimeSecret {
        let hash = GrantSecret.hash(of: secret.clipped(to: Limits.typedLength))
        guard let grant = try database.grants.live(hashedAs: hash, at: now, sessions: work.sessions.cutoff),
            kinds.contains(grant.kind), try work.roles.upholds(grant)
        else { throw Refusal.invalidGrant }
        try refuseCodeOfMember(grant)
        return grant
    }

    /// Call it in the transaction that stores the passkey. Of two that race, only one deletes the row.
    func spend(_ id: Int) throws -> OneTimeSecret {
        guard let grant = try database.grants.live(id, at: now, sessions: work.sessions.cutoff),
            try work.roles.upholds(grant), try database.grants.delete(id)
        else { throw Refusal.invalidGrant }
        try refuseCodeOfMember(grant)
        return grant
    }

    /// Marks an account that the helpdesk has let someone into, since that someone may be the helpdesk itself.
    func noteUse(of grant: OneTimeSecret, toOpen id: UserID) throws {
        guard let maker = grant.maker, try maker.role == .helpdesk || work.roles.current(of: maker.actor) == .helpdesk
        else { return }
        try database.users.setOpenedByHelpdesk(at: now, for: id)
    }

    /// A member of either group has none. A code is typed, so any page can ask for it, and nothing ties it to an origin as
    /// a signature does.
    private func allowsRecoveryCodes(for id: UserID) throws -> Bool { try !work.roles.isConferred(on: id) }

    private func refuseCodeOfMember(_ grant: OneTimeSecret) throws {
        guard grant.kind == .recovery, let id = grant.userID else { return }
        guard try allowsRecoveryCodes(for: id) else { throw Refusal.linkRequired }
    }

    private func requirePermission(toMakeGrantsIn session: Session) throws {
        guard !session.account.isManaged else { throw Refusal.managedAccount }
        try work.firstOrigin.requireRightToAddAccess(in: session)
        try work.sessions.requireFresh(session)
    }
}
