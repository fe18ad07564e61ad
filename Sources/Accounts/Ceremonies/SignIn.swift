import MariaDB
import PasskeyVerifier
import WireFormats

extension Accounts {
    /// Without a name this touches no table. A name that has no account gets an answer of the same shape.
    package func beginSignIn(username: String?, on terms: Terms, by client: Client) throws -> RequestOptions {
        guard let username, !username.allSatisfy(\.isWhitespace) else {
            return RequestOptions(
                allowed: [], ceremony: try begin(.signInAnyone, on: terms, by: client), policy: policy)
        }
        let name = try username.trimmed.limited(to: Limits.typedLength, as: "username")
        let ceremony = try begin(.signInNamed, on: terms, by: client)
        let owned = try account(named: name).map { try issue(ceremony, to: $0.id) } ?? []
        let allowed = owned.isEmpty ? try seal.decoys(forUsername: name) : owned
        return RequestOptions(allowed: allowed, ceremony: ceremony, policy: policy)
    }

    package func finishSignIn(
        _ response: AuthenticationResponse, claim: Claim = Claim(), over dialect: Dialect, by client: Client
    ) throws -> SignedIn {
        try attempt(.signIn, by: client) { event in
            let (ceremony, challenge) = try resume(
                .signInAnyone, .signInNamed, from: response.clientData, over: dialect, by: client)
            let assertion = try check(response, answering: challenge, in: ceremony, claim: claim, event: &event)
            let session = NewSession(
                after: assertion.verified, of: assertion.passkey.id, for: assertion.passkey.owner, on: ceremony.terms,
                by: client, at: now)
            try realm.signIns.submit(CheckedSignIn(assertion: assertion, session: session), orAloneOn: database)
            return session.signedIn
        }
    }

    package func beginConfirming(_ session: Session, by client: Client) throws -> RequestOptions {
        let ceremony = try begin(.confirm, on: Terms(dialect: .operations, mode: session.mode), in: session, by: client)
        return RequestOptions(allowed: try issue(ceremony, to: session.account.id), ceremony: ceremony, policy: policy)
    }

    /// Makes the session fresh.
    package func finishConfirming(_ session: Session, with response: AuthenticationResponse, by client: Client) throws {
        try attempt(.confirm, by: client) { event in
            event.attribute(to: session)
            let (ceremony, challenge) = try resume(
                .confirm, from: response.clientData, over: .operations, in: session, by: client)
            let assertion = try check(response, answering: challenge, in: ceremony, claim: Claim(), event: &event)
            try database.transaction {
                try lockAccount(of: session)
                try Assertion.write([assertion], to: database)
                try database.execute("UPDATE usersession SET checked_at = \(now) WHERE id = \(session.id)")
            }
        }
    }

    /// Every credential id, oldest first, for apps that cannot sign in without such a list.
    package func allCredentialIDs() throws -> [CredentialID] {
        try database.column("SELECT credential_id FROM usercredential ORDER BY id LIMIT \(Limits.listedCredentials)")
    }

    /// Stores a challenge for one account, and returns the passkeys that can answer it.
    private func issue(_ ceremony: Ceremony, to id: UserID) throws -> [CredentialDescriptor] {
        try database.execute(
            """
            INSERT INTO userauthchallenge (user_id, challenge, id, expires_at, state)
            SELECT id, \(ceremony.challenge), \(ceremony.id), \(ceremony.expiresAt), 'issued' FROM user WHERE id = \(id)
            """)
        return try passkeys(of: id).map(\.descriptor)
    }
}
