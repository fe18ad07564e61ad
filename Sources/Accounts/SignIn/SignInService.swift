import LatchkeyWire
import MariaDB
import PasskeyVerifier

/// The two steps of signing in.
package struct SignInService: Service {
    package let work: Work

    /// Without a name this touches no table. A name that has no account gets an answer of the same shape.
    package func begin(username: String?, _ options: CeremonyOptions) throws -> BegunAuthentication {
        try begin(username: username, options, forAnyone: .signInAnyone, named: .signInNamed)
    }

    func begin(username: String?, _ options: CeremonyOptions, forAnyone: Ceremony.Purpose, named: Ceremony.Purpose)
        throws -> BegunAuthentication
    {
        guard let username, !username.allSatisfy(\.isWhitespace) else {
            return BegunAuthentication(try work.ceremonies.begin(forAnyone, options), allowing: [], policy: policy)
        }
        let name = try username.trimmed.limited(to: Limits.typedLength, as: "username")
        let ceremony = try work.ceremonies.begin(named, options)
        if let site = ceremony.site { return try offer(ceremony, toLabel: name, of: site.id) }
        let owned = try database.users.id(signingInAs: name).map { try issue(ceremony, to: $0) } ?? []
        let allowed = owned.isEmpty ? try work.seal.decoys.passkeys(forUsername: name) : owned
        return BegunAuthentication(ceremony, allowing: allowed, policy: policy)
    }

    /// Any number of a site's accounts may share a name. Then no passkey is listed, and any of theirs may answer.
    private func offer(_ ceremony: Ceremony, toLabel name: String, of site: SiteID) throws -> BegunAuthentication {
        let ids = try database.users.ids(labelled: name, of: site)
        let owned = try ids.first.map { try issue(ceremony, to: $0) } ?? []
        guard ids.count < 2 else { return BegunAuthentication(ceremony, allowing: [], policy: policy) }
        let allowed = owned.isEmpty ? try work.seal.decoys.passkeys(forUsername: name, of: site) : owned
        return BegunAuthentication(ceremony, allowing: allowed, policy: policy)
    }

    /// Tells the batch what `finish` will look up.
    package func announce(_ response: AuthenticationResponse) {
        work.announce(response.credentialID, to: SigningPasskey.lookup)
        guard let key = work.ceremonies.claimedKey(in: response.clientData, for: .signInNamed) else { return }
        work.announce(key, to: SignInChallengeStore.issued)
    }

    package func finish(
        _ response: AuthenticationResponse, expecting expected: ExpectedAccount = .any, over dialect: Dialect
    ) throws -> SignedIn {
        try work.audit.attempt(.signIn) { event in
            let (ceremony, challenge) = try work.ceremonies.resume(
                .signInAnyone, .signInNamed, from: response.clientData, over: dialect)
            var assertion = try AssertionCheck(work: work, ceremony: ceremony, challenge: challenge)
                .accept(response, expecting: expected, event: &event)
            let session = NewSession(
                after: assertion.verified, of: assertion.passkey.id, for: assertion.passkey.owner,
                mode: ceremony.options.mode, in: work)
            if session.isInNewBrowser { assertion.event.detail = Event.newBrowserDetail }
            try commit(CheckedSignIn(assertion: assertion, session: session))
            return session.signedIn
        }
    }

    private func commit(_ signIn: CheckedSignIn) throws {
        guard signIn.session.replacedCookie != nil else { return try work.commit(signIn) }
        try work.requireAlone()
        try database.transaction {
            try work.sessions.endSession(replacedBy: signIn.session)
            try CheckedSignIn.commit([signIn], to: database)
        }
    }

    /// Stores a challenge for one account, and returns the passkeys that can answer it.
    func issue(_ ceremony: Ceremony, to id: UserID) throws -> [CredentialDescriptor] {
        try database.signInChallenges.issue(ceremony, to: id)
        return try database.passkeys.all(of: id).map(\.descriptor)
    }
}
