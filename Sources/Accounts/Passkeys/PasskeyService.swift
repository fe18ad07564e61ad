import LatchkeyWire
import MariaDB
import PasskeyVerifier

/// Lists, stores, renames and removes an account's passkeys.
package struct PasskeyService: Service {
    package let work: Work

    /// Oldest first.
    package func all(of id: UserID) throws -> [Passkey] {
        try database.passkeys.all(of: id).map { stored in
            var passkey = stored
            passkey.provider = stored.aaguid.flatMap(providerName)
            return passkey
        }
    }

    /// The account's user handle, and any others that its imported passkeys have. Only its own sessions may be told.
    package func userHandles(in session: Session) throws -> (account: UserHandle, others: [UserHandle]) {
        let handle = try database.users.handle(of: session.account.id)
        return (handle, try database.passkeys.ownHandles(of: session.account.id).filter { $0 != handle })
    }

    /// The passkeys that a device may be told to drop. One that is merely missing may come back with a backup.
    package func removed(from id: UserID) throws -> [CredentialID] {
        try database.removedPasskeys.stillRemoved(from: id)
    }

    /// The credential ids of all accounts, oldest first, for apps that cannot sign in without such a list.
    package func allCredentialIDs() throws -> [CredentialID] {
        try database.passkeys.oldestCredentialIDs(limit: Limits.listedCredentials)
    }

    /// Without a name, the passkey is named after its provider.
    func new(_ verified: VerifiedRegistration, named name: String?, for id: UserID) -> NewPasskey {
        let name = name ?? providerName(verified.aaguid)?.clipped(to: Limits.passkeyNameLength) ?? "Passkey"
        return NewPasskey(verified: verified, owner: id, name: name)
    }

    /// Call it inside a transaction.
    func store(_ verified: VerifiedRegistration, named name: String?, for id: UserID) throws -> Passkey {
        let passkey = new(verified, named: name, for: id)
        return Passkey(
            id: try database.passkeys.insert([passkey], at: now)[0], credentialID: verified.credentialID,
            name: passkey.name, aaguid: verified.aaguid, transports: verified.transports, backedUp: verified.backedUp,
            createdAt: now, lastUsedAt: nil, provider: providerName(verified.aaguid))
    }

    package func rename(_ id: CredentialID, to name: String, in session: Session) throws -> Passkey {
        try work.ownChanges.make(.renamePasskey, in: session) { event in
            try rename(id, of: session.account.id, to: name, noting: &event)
        }
    }

    /// The caller's transaction must have locked the account, and stores the event.
    package func rename(_ id: CredentialID, of owner: UserID, to name: String, noting event: inout Event) throws
        -> Passkey
    {
        let name = try Passkey.checkedName(name)
        guard var passkey = try all(of: owner).first(where: { $0.credentialID == id }) else {
            throw Refusal.unknownPasskey
        }
        try database.passkeys.rename(passkey.id, to: name)
        passkey.name = name
        event.passkeyID = passkey.id
        event.detail = name
        return passkey
    }

    /// Ends the other sessions that the passkey started, and any whose own passkey is already gone. Otherwise a thief
    /// could keep a session by adding a passkey, signing in with it and removing it.
    package func delete(_ id: CredentialID, in session: Session) throws {
        try work.ownChanges.make(.deletePasskey, in: session) { event in
            try work.sessions.requireFresh(session)
            let owned = try database.passkeys.all(of: session.account.id)
            guard let passkey = owned.first(where: { $0.credentialID == id }) else { throw Refusal.unknownPasskey }
            event.passkeyID = passkey.id
            guard owned.count > 1 || session.account.isManaged else { throw Refusal.lastPasskey }
            try database.sessions.detach(session.id, fromPasskey: passkey.id)
            try remove(passkey, of: session.account.id, sparing: session.id)
            event.detail = passkey.name
        }
    }

    /// The caller's transaction must have locked the account.
    package func remove(_ passkey: Passkey, of id: UserID, sparing session: SessionID? = nil) throws {
        try database.sessions.deleteDetached(of: id, except: session)
        try database.passkeys.delete(passkey.id)
        try recordRemoval(of: passkey, from: id)
        // A lost device may still be signed in to an app through a session that has expired.
        try database.appSessions.tellApps(of: .gone(of: id))
        if let time = passkey.lastUsedAt { try database.users.noteUse(of: id, at: time) }
    }

    /// Past the limit, the record of the youngest passkey makes way. So adding and removing passkeys in a loop neither
    /// fills the table nor pushes out the record of an earlier one.
    private func recordRemoval(of passkey: Passkey, from id: UserID) throws {
        guard try database.retired.add(passkey.credentialID) else { return }
        for surplus in try database.removedPasskeys.all(of: id).dropFirst(Limits.removedPasskeysPerAccount - 1) {
            try database.removedPasskeys.delete(surplus, of: id)
            try database.retired.remove(surplus)
        }
        try database.removedPasskeys.add(passkey, of: id)
    }

    private func providerName(_ aaguid: AAGUID) -> String? {
        Providers.names[aaguid.description] ?? policy.authenticators.metadata?.name(of: aaguid)
    }
}
