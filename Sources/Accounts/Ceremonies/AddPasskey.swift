import MariaDB
import PasskeyVerifier

extension Accounts {
    package func beginAddingPasskey(named name: String?, in session: Session, by client: Client) throws
        -> CreationOptions
    {
        let name = try name.map(Passkey.checkedName)
        return try attempt(.addPasskey, by: client) { event in
            event.attribute(to: session)
            try requireFresh(session)
            let terms = Terms(dialect: .operations, mode: session.mode)
            let ceremony = try begin(.addPasskey, on: terms, in: session, by: client)
            return try offer(Registration(account: session.account, passkeyName: name), in: ceremony)
        }
    }

    /// With a link or a recovery code, which is not spent yet.
    package func beginAddingPasskey(named name: String?, grant secret: String, on terms: Terms, by client: Client)
        throws
        -> CreationOptions
    {
        let name = try name.map(Passkey.checkedName)
        return try attempt(.addPasskey, by: client) { event in
            let grant = try grant(secret, ofKinds: [.link, .recovery])
            guard let account = try grant.userID.flatMap(account) else { throw Refusal.invalidGrant }
            (event.userID, event.isProven) = (account.id, true)
            let ceremony = try begin(.addPasskeyByGrant, on: terms, by: client)
            return try offer(
                Registration(account: account, passkeyName: name, grantID: grant.id), in: ceremony, grant: grant)
        }
    }

    /// A ceremony begun with a grant also signs the client in. One begun in a session needs that same session.
    package func finishAddingPasskey(
        _ response: RegistrationResponse, in session: Session?, by client: Client
    ) throws -> (passkey: Passkey, signedIn: SignedIn?) {
        guard session != nil || !seal.claimsSession(response.clientData.challenge) else { throw Refusal.notSignedIn }
        return try attempt(.addPasskey, by: client) { event in
            let (ceremony, challenge) = try resume(
                .addPasskey, .addPasskeyByGrant, from: response.clientData, over: .operations, in: session, by: client)
            let registration = try registration(for: ceremony)
            let id = registration.account.id
            (event.userID, event.isProven) = (id, true)
            let verified = try verify(response, answering: challenge, in: ceremony)

            return try database.transaction {
                if let session, ceremony.purpose == .addPasskey {
                    try lockAccount(of: session)
                } else if try !lock(id) {
                    throw Refusal.invalidGrant
                }
                try spendRegistration(ceremony)
                let grant = try registration.grantID.map(spendGrant)
                try requireRoom(beside: try passkeys(of: id), grant: grant)
                let passkey = try insertPasskey(verified, named: registration.passkeyName, for: id)
                var done = event
                (done.passkeyID, done.detail) = (passkey.id, grant?.kind.rawValue)
                try record([done])
                guard let grant, let account = try account(id) else { return (passkey, nil) }

                if grant.kind == .recovery { try endSessionsAndLinks(of: id) }
                let session = NewSession(
                    after: verified, of: passkey.id, for: account, on: ceremony.terms, by: client, at: now)
                try database.execute(NewSession.insert([session]))
                return (passkey, session.signedIn)
            }
        }
    }

    private func offer(_ registration: Registration, in ceremony: Ceremony, grant: Grant? = nil) throws
        -> CreationOptions
    {
        let existing = try passkeys(of: registration.account.id)
        try requireRoom(beside: existing, grant: grant)
        do {
            try store(registration, for: ceremony)
        } catch let error as DatabaseError where error.kind == .missingParent {
            throw Refusal.notSignedIn
        }
        return CreationOptions(
            account: registration.account, excluded: existing.map(\.descriptor), ceremony: ceremony, policy: policy)
    }

    /// Recovery has some room of its own, or an intruder who had filled the account would block it.
    private func requireRoom(beside existing: [Passkey], grant: Grant?) throws(Refusal) {
        let recovers = grant.map { $0.kind == .recovery || $0.sessionID == nil } ?? false
        guard existing.count < Limits.passkeysPerAccount + (recovers ? Limits.recoveryCodes : 0) else {
            throw .tooManyPasskeys
        }
    }
}
