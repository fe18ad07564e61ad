import MariaDB
import PasskeyVerifier

/// The two steps of adding a passkey to an account that exists.
package struct AddPasskeyService: Service {
    package let work: Work

    package func begin(named name: String?, in session: Session) throws -> BegunRegistration {
        let name = try name.map(Passkey.checkedName)
        return try work.audit.attempt(.addPasskey) { event in
            event.attribute(to: session)
            try work.firstOrigin.requireRightToAddAccess(in: session)
            try work.sessions.requireFresh(session)
            let ceremony = try work.ceremonies.begin(.addPasskey, CeremonyOptions(boundTo: session))
            return try offer(Registration(account: session.account, passkeyName: name), in: ceremony)
        }
    }

    /// With a link, a recovery code or an enrollment, which is not spent until the finish.
    package func begin(named name: String?, grant secret: String, _ options: CeremonyOptions) throws
        -> BegunRegistration
    {
        let name = try name.map(Passkey.checkedName)
        return try work.audit.attempt(.addPasskey) { event in
            let grant = try work.grants.find(secret, ofKinds: [.link, .recovery, .enrollment, .conditionalEnrollment])
            guard let account = try grant.userID.flatMap(database.users.account) else { throw Refusal.invalidGrant }
            let options = try self.options(options, forGrant: grant, to: account)
            event.userID = account.id
            event.isProven = true
            let isConditional = grant.kind == .conditionalEnrollment
            let ceremony = try work.ceremonies.begin(
                isConditional ? .addPasskeyConditionally : .addPasskeyByGrant, options)
            return try offer(
                Registration(account: account, passkeyName: name, grantID: grant.id), in: ceremony, grant: grant)
        }
    }

    /// A ceremony begun with a link or a code also signs the client in. One begun in a session needs that same session.
    package func finish(_ response: RegistrationResponse, in session: Session?) throws -> (
        passkey: Passkey, signedIn: SignedIn?
    ) {
        guard session != nil || work.seal.claimedPurpose(of: response.clientData.challenge) != .addPasskey else {
            throw Refusal.notSignedIn
        }
        return try work.audit.attempt(.addPasskey) { event in
            let (ceremony, challenge) = try work.ceremonies.resume(
                .addPasskey, .addPasskeyByGrant, .addPasskeyConditionally, from: response.clientData, over: .operations,
                in: session)
            let registration = try work.ceremonies.registration(for: ceremony)
            event.userID = registration.account.id
            event.isProven = true
            let verified = try work.ceremonies.verify(response, answering: challenge, in: ceremony)
            return try database.transaction {
                if let session, ceremony.purpose == .addPasskey {
                    try work.ownChanges.lockAccount(of: session)
                    try work.firstOrigin.requireRightToAddAccess(in: session)
                } else if try !database.users.lock(registration.account.id) {
                    throw Refusal.invalidGrant
                }
                return try add(verified, for: registration, in: ceremony)
            }
        }
    }

    /// The grant decides the site. Links and codes end in a session, so they do not open a site's account.
    private func options(_ asked: CeremonyOptions, forGrant grant: OneTimeSecret, to account: Account) throws
        -> CeremonyOptions
    {
        let site = try account.site.flatMap(database.sites.site(_:))
        guard site?.id == account.site, work.caller.site == nil || work.caller.site == site else {
            throw Refusal.invalidGrant
        }
        guard let site else { return asked }
        guard grant.kind.isEnrollment else { throw Refusal.invalidGrant }
        return CeremonyOptions(binding: [], at: site)
    }

    private func offer(_ registration: Registration, in ceremony: Ceremony, grant: OneTimeSecret? = nil) throws
        -> BegunRegistration
    {
        let existing = try database.passkeys.all(of: registration.account.id)
        try requireRoom(beside: existing, grant: grant)
        do {
            try database.registrations.insert([(registration, ceremony)])
        } catch let error as DatabaseError where error.kind == .missingParent {
            throw Refusal.notSignedIn
        }
        return BegunRegistration(
            ceremony, for: registration.account, handle: try database.users.handle(of: registration.account.id),
            excluding: existing.map(\.descriptor), policy: policy)
    }

    /// Runs in a transaction that has locked the account.
    private func add(_ verified: VerifiedRegistration, for registration: Registration, in ceremony: Ceremony) throws
        -> (Passkey, SignedIn?)
    {
        let id = registration.account.id
        // The account may have become a site's since the first step.
        guard let account = try database.users.account(id), account.site == ceremony.site?.id else {
            throw Refusal.invalidGrant
        }
        try database.execute([RegistrationStore.spending([ceremony])])
        let grant = try registration.grantID.map(work.grants.spend)
        if let grant { try work.firstOrigin.require(signingOf: verified, toUse: grant) }
        try requireRoom(beside: try database.passkeys.all(of: id), grant: grant)
        let passkey = try work.passkeys.store(verified, named: registration.passkeyName, for: id)
        var event = work.audit.event(.addPasskey, about: id, detail: grant?.kind.rawValue)
        event.passkeyID = passkey.id
        try database.events.insert([event])
        guard let grant, !grant.kind.isEnrollment else { return (passkey, nil) }

        try work.grants.noteUse(of: grant, toOpen: id)
        if grant.kind == .recovery { try work.sessions.endSessionsAndLinks(of: id) }
        let session = NewSession(after: verified, of: passkey.id, for: account, mode: ceremony.options.mode, in: work)
        try work.sessions.endSession(replacedBy: session)
        try database.sessions.insert([session])
        return (passkey, session.signedIn)
    }

    /// Recovery may go past the limit. Otherwise an intruder could block it by filling the account with passkeys.
    private func requireRoom(beside existing: [Passkey], grant: OneTimeSecret?) throws(Refusal) {
        let recovers = grant.map { $0.kind == .recovery || ($0.kind == .link && $0.sessionID == nil) } ?? false
        guard existing.count < (recovers ? Limits.passkeysAfterRecovery : Limits.passkeysPerAccount) else {
            throw .tooManyPasskeys
        }
    }
}
