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
        let passkey = try passkey(response.credentialID, event: &event)
        // Spent challenges are swept by the database's clock. If this host's clock runs slow, it must not accept one
        // whose record is already gone.
        guard passkey.databaseTime < ceremony.expiresAt + Limits.spentMarkerMargin / 2 else {
            throw Refusal.challengeExpired
        }
        try expected.check(against: passkey.owner)
        let verified = try verify(response, with: passkey, event: &event)
        // This comes after the signature, so that only the holder of the key learns that the account is disabled.
        if passkey.isDisabled {
            event.isProven = true
            throw Refusal.accountDisabled
        }
        return AcceptedAssertion(ceremony: ceremony, passkey: passkey, verified: verified, event: event)
    }

    /// The owner must be the account that the ceremony named, if it named one.
    private func passkey(_ id: CredentialID, event: inout Event) throws -> SigningPasskey {
        let row = try work.rows(for: id, in: SigningPasskey.lookup).first
        let passkey = try row.map { try SigningPasskey($0) }
        if !ceremony.isForAnyone {
            let issued = try work.rows(for: ceremony.key, in: SignInChallengeStore.issued).first
            let named = issued.flatMap { UserID(sqlValue: $0.values[1]) }
            event.userID = named ?? event.userID ?? passkey?.owner.id
            guard named != nil, named == passkey?.owner.id else { throw Refusal.wrongAccount }
        }
        guard let passkey else {
            throw try database.retired.contains(id) ? Refusal.credentialDeleted : Refusal.unknownCredential
        }
        event.userID = passkey.owner.id
        event.passkeyID = passkey.id
        return passkey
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
            return try policy.relyingParty.verifyAuthentication(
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
        return try database.users.isAnotherAccounts(handle: given, than: owner) ? [] : [given]
    }
}
