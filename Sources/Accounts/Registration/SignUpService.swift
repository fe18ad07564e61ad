import LatchkeyWire
import MariaDB
import PasskeyVerifier

/// The two steps of making an account with its first passkey.
package struct SignUpService: Service {
    /// In bytes. A larger one holds an RSA key or certificates, whose checks would hold up a batch.
    private static let largestPlainAttestation: Int = 340

    package let work: Work

    /// Reserves nothing: whoever finishes first gets the id and the name.
    ///
    /// The account gets a random user handle, unless the client chose its id or speaks a dialect. Such clients take the
    /// handle to be the id.
    package func begin(
        id chosenID: UserID? = nil, username: Username?, displayName: String? = nil, invitation secret: String? = nil,
        _ options: CeremonyOptions
    ) throws -> BegunRegistration {
        let displayName = try Self.tidied(displayName)
        let id = chosenID ?? .random()
        let handle: UserHandle? = chosenID == nil && options.dialect == .operations ? .random() : nil
        return try work.audit.attempt(.signUp) { _ in
            // The invitation comes first, so that a closed site does not tell strangers which names are taken.
            let invitation = try secret.map { try work.grants.find($0, ofKinds: [.invitation]) }
            guard invitation != nil || !policy.requiresInvitation else { throw Refusal.signUpClosed }
            let name = invitation?.invitee.username ?? username?.text
            if let email = invitation?.invitee.email, try database.users.id(withEmail: email) != nil {
                throw Refusal.emailTaken
            }

            let shownName = displayName ?? invitation?.invitee.displayName ?? name ?? Account.defaultDisplayName
            let wanted = Account(id: id, username: name, displayName: shownName)
            let ceremony = try work.ceremonies.begin(.signUp, options)
            let registration = Registration(account: wanted, handle: handle, grantID: invitation?.id)
            try work.commit(
                BegunSignUp(registration: registration, ceremony: ceremony, isStaff: policy.isStaff, chosenID: chosenID)
            )
            return BegunRegistration(
                ceremony, for: wanted, handle: handle ?? UserHandle(id), excluding: [], policy: policy)
        }
    }

    /// Tells the batch what `finish` will look up.
    package func announce(_ response: RegistrationResponse) {
        guard let key = work.ceremonies.claimedKey(in: response.clientData, for: .signUp) else { return }
        work.announce(key, to: RegistrationStore.lookup)
    }

    /// The names are for a client that learns them only after the challenge, as iOS 26 does. `username` is ignored if
    /// the first step or the invitation gave one.
    package func finish(
        _ response: RegistrationResponse, expecting expected: ExpectedAccount = .any, username: String? = nil,
        displayName: String? = nil, over dialect: Dialect
    ) throws -> SignedIn {
        try work.audit.attempt(.signUp) { event in
            let (ceremony, challenge) = try work.ceremonies.resume(.signUp, from: response.clientData, over: dialect)
            var registration = try work.ceremonies.registration(for: ceremony)
            try expected.check(against: registration.account, withHandle: registration.handle)
            try Self.complete(&registration.account, username: username, displayName: displayName)
            if registration.grantID != nil || response.attestationObject.count > Self.largestPlainAttestation {
                try work.requireAlone()
            }
            let verified = try work.ceremonies.verify(response, answering: challenge, in: ceremony)
            guard registration.grantID != nil || !policy.requiresInvitation else { throw Refusal.signUpClosed }
            return try create(registration, with: verified, in: ceremony)
        }
    }

    private func create(_ registration: Registration, with verified: VerifiedRegistration, in ceremony: Ceremony)
        throws -> SignedIn
    {
        let account = registration.account
        let signUp = CheckedSignUp(
            ceremony: ceremony, isStaff: policy.isStaff, handle: registration.handle,
            passkey: work.passkeys.new(verified, named: nil, for: account.id),
            session: NewSession(after: verified, of: 0, for: account, mode: ceremony.options.mode, in: work),
            event: work.audit.event(.signUp, about: account.id, detail: registration.grantID.map { _ in "invited" }))
        if registration.grantID == nil, signUp.session.replacedCookie == nil {
            try work.commit(signUp)
            return signUp.session.signedIn
        }
        try work.requireAlone()
        try database.transaction {
            try work.sessions.endSession(replacedBy: signUp.session)
            try CheckedSignUp.commit([signUp], to: database)
            guard let invitation = try registration.grantID.map(work.grants.spend) else { return }
            try work.firstOrigin.require(signingOf: verified, toUse: invitation)
            try apply(invitation, to: account)
        }
        return signUp.session.signedIn
    }

    private func apply(_ invitation: OneTimeSecret, to account: Account) throws {
        let invitee = invitation.invitee
        for group in invitee.groups { try database.groups.add(account.id, to: group) }
        if let email = invitee.email {
            try database.users.setEmail(try Email(email), verified: true, for: account.id)
        }
        if !invitee.personalName.isEmpty { try database.users.setPersonalName(invitee.personalName, for: account.id) }
        try work.grants.noteUse(of: invitation, toOpen: account.id)

        // The invitation's own event names no account, so this one says who let this account in.
        guard let maker = invitation.maker, maker.actor.kind != .command else { return }
        var event = Event(.inviteAccount, at: now, by: nil)
        event.userID = account.id
        event.actor = maker.actor
        event.detail = GroupName.column(invitee.groups).map { "groups: \($0)" }
        try database.events.insert([event])
    }

    private static func complete(_ account: inout Account, username: String?, displayName: String?) throws(Refusal) {
        if account.username == nil, let typed = username?.nonEmpty {
            let name = try Username(typed).text
            account.username = name
            if account.displayName == Account.defaultDisplayName { account.displayName = name }
        }
        if let displayName = try tidied(displayName) { account.displayName = displayName }
    }

    private static func tidied(_ displayName: String?) throws(Refusal) -> String? {
        try displayName?.limited(to: Limits.profileTextLength, as: "displayName").trimmed.nonEmpty
    }
}
