import FoundationEssentials
import LatchkeyWire
import MariaDB
import PasskeyVerifier

/// The relying party's own part of WebAuthn Level 3 §7.2: who owns the credential, and may they come in?
struct AssertionCheck: Service {
    let work: Work
    let ceremony: Ceremony
    /// As the authenticator signed it.
    let challenge: Challenge

    /// Writes nothing. It fills in `event` as it learns whose passkey this is.
    func accept(_ response: AuthenticationResponse, expecting expected: ExpectedAccount, event: inout Event) throws
        -> AcceptedAssertion
    {
        let passkey = try passkey(for: response, expecting: expected, event: &event)
        // Spent challenges are swept by the database's clock. If this host's clock runs slow, it must not accept one
        // whose record is already gone.
        guard passkey.databaseTime < ceremony.expiresAt + Limits.spentMarkerMargin / 2 else {
            throw Refusal.challengeExpired
        }
        let verified = try verify(response, with: passkey, event: &event)
        // This comes after the signature, so that only the holder of the key learns that the account is disabled.
        if passkey.isDisabled {
            event.isProven = true
            throw Refusal.accountDisabled
        }
        return AcceptedAssertion(ceremony: ceremony, passkey: passkey, verified: verified, event: event)
    }

    /// The owner must be the account that the ceremony or the request named, if either named one.
    private func passkey(for response: AuthenticationResponse, expecting expected: ExpectedAccount, event: inout Event)
        throws -> SigningPasskey
    {
        let id = response.credentialID
        let passkey = try storedPasskey(id)
        let named = try namedAccount()
        event.userID = named ?? event.userID ?? passkey?.owner.id
        guard let passkey else {
            if work.seal.decoys.include(id, of: ceremony.site?.id) {
                try requireSignature(of: response, by: Decoys.publicKey, handles: [])
            }
            guard ceremony.isForAnyone else { throw Refusal.wrongAccount }
            throw try database.retired.contains(id) ? Refusal.credentialDeleted : Refusal.unknownCredential
        }
        let isNamedByCeremony = try ceremony.isForAnyone || sharesName(passkey.owner, with: named)
        if isNamedByCeremony { (event.userID, event.passkeyID) = (passkey.owner.id, passkey.id) }
        guard isNamedByCeremony, expected.matches(passkey.owner, withHandles: passkey.storedHandles) else {
            let handles = try handles(of: passkey, given: response.userHandle)
            try requireSignature(of: response, by: passkey.publicKey, handles: handles)
            throw Refusal.wrongAccount
        }
        return passkey
    }

    /// Every assertion finds its passkey here. One that belongs to another site, or to Latchkey, is as unknown as any.
    private func storedPasskey(_ id: CredentialID) throws -> SigningPasskey? {
        let passkey = try work.rows(for: id, in: SigningPasskey.lookup).first.map { try SigningPasskey($0) }
        return passkey?.owner.site == ceremony.site?.id ? passkey : nil
    }

    /// Only a site's accounts can share a name with another.
    private func sharesName(_ owner: Account, with named: UserID?) throws -> Bool {
        guard let named, named != owner.id else { return named != nil }
        guard owner.site != nil, let name = owner.username else { return false }
        return try database.users.account(named)?.username.map(Username.key) == Username.key(of: name)
    }

    /// Nil if the ceremony named nobody or a name with no account, or has been spent.
    private func namedAccount() throws -> UserID? {
        guard !ceremony.isForAnyone else { return nil }
        let issued = try work.rows(for: ceremony.key, in: SignInChallengeStore.issued).first
        return issued.flatMap { UserID(sqlValue: $0.values[1]) }
    }

    /// For a response that will be refused anyway. Only the holder of a passkey learns why, since the reason would tell
    /// a stranger whose passkey it is, or that it is a decoy.
    private func requireSignature(of response: AuthenticationResponse, by key: [UInt8], handles: [[UInt8]]) throws {
        guard let publicKey = try? CredentialPublicKey(cose: key) else { throw Refusal.storedKeyUnreadable }
        let record = CredentialRecord(
            id: response.credentialID, publicKey: publicKey, signCount: 0, backupEligible: nil, userHandles: handles)
        _ = try policy.relyingParty(of: ceremony.site).verifyAuthentication(
            response, challenge: challenge, credential: record, userVerification: ceremony.userVerification)
    }

    private func verify(_ response: AuthenticationResponse, with passkey: SigningPasskey, event: inout Event) throws
        -> VerifiedAuthentication
    {
        guard let publicKey = try? CredentialPublicKey(cose: passkey.publicKey) else {
            throw Refusal.storedKeyUnreadable
        }
        let record = CredentialRecord(
            id: response.credentialID, publicKey: publicKey, signCount: passkey.signCount,
            backupEligible: passkey.backupEligible,
            userHandles: try handles(of: passkey, given: response.userHandle))
        do {
            return try policy.relyingParty(of: ceremony.site).verifyAuthentication(
                response, challenge: challenge, credential: record, userVerification: ceremony.userVerification,
                policy: policy.authenticators)
        } catch  where error.check == .counterRegressed {
            // A finish that is sent twice repeats its counter, and must not raise the alarm for a cloned key.
            guard try !database.signInChallenges.isSpent(ceremony) else { throw Refusal.challengeUsed }
            event.isProven = true
            throw error
        }
    }

    /// The user handles that a response by this passkey may carry.
    ///
    /// A handle is not signed, and the passkey alone decides the account. So where an import did not know the handle,
    /// any will do, except one that names another account.
    private func handles(of passkey: SigningPasskey, given: [UInt8]?) throws -> [[UInt8]] {
        let owner = passkey.owner.id
        guard let given, given != owner.handle else { return [owner.handle] }
        guard !passkey.storedHandles.contains(given) else { return [given] }
        // Some apps register the text of the handle as base64url.
        let encoded = passkey.storedHandles.map { Array(Base64.url($0).utf8) }
        let known = ceremony.options.dialect.forms(of: owner.handles + passkey.storedHandles + encoded)
        guard !passkey.isHandleKnown, !known.contains(given) else { return known }
        return try database.users.isAnotherAccounts(handle: given, than: passkey.owner) ? [] : [given]
    }
}
