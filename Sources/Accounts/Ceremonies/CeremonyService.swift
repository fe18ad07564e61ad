import FoundationEssentials
import MariaDB
import PasskeyVerifier

/// Issues challenges, and recognises them when they come back.
///
/// A challenge carries its site from one step to the other, and a site's page can take part in no other's ceremony.
struct CeremonyService: Service {
    let work: Work

    func begin(_ purpose: Ceremony.Purpose, _ options: CeremonyOptions) throws(Refusal) -> Ceremony {
        guard callerMayJoin(options.site) else { throw .siteOnly }
        // A browser refuses an automatic upgrade whose options require verification.
        let verification = purpose == .addPasskeyConditionally ? .preferred : policy.userVerification
        return work.seal.issue(
            purpose, options, userVerification: verification, expiresAt: now + policy.lifetimes.challenge)
    }

    /// The ceremony that a response answers, and the challenge that the verifier is to expect. Whether it has been
    /// spent is settled later, by the transaction that acts on it.
    func resume(
        _ purposes: Ceremony.Purpose..., from clientData: ClientData, over dialect: Dialect, in session: Session? = nil,
        for context: TicketContext? = nil
    ) throws -> (ceremony: Ceremony, signed: Challenge) {
        let site = try work.seal.claimedSite(of: clientData.challenge).flatMap(database.sites.site(numbered:))
        let opened = work.seal.open(clientData.challenge, over: dialect, at: site) {
            binding(for: $0, $1, session, context)
        }
        guard let opened, purposes.contains(opened.ceremony.purpose), callerMayJoin(site) else {
            throw Refusal.challengeInvalid
        }
        guard now < opened.ceremony.expiresAt else { throw Refusal.challengeExpired }
        return opened
    }

    /// The row that a response says that its ceremony has, for announcing. Nothing is checked but that its time is sane.
    func claimedKey(in clientData: ClientData, for purpose: Ceremony.Purpose) -> Ceremony.Key? {
        work.seal.claimedKey(of: clientData.challenge, for: purpose).flatMap { key in
            abs(key.expiresAt.timeIntervalSince(now)) < 2 * policy.lifetimes.challenge ? key : nil
        }
    }

    /// What the first step of a registration stored. Throws `challengeUsed` if that is gone.
    func registration(for ceremony: Ceremony) throws -> Registration {
        guard let row = try work.rows(for: ceremony.key, in: RegistrationStore.lookup).first else {
            throw Refusal.challengeUsed
        }
        return try Registration(row)
    }

    /// Checks a new passkey under the policy that its ceremony began with.
    func verify(_ response: RegistrationResponse, answering challenge: Challenge, in ceremony: Ceremony) throws
        -> VerifiedRegistration
    {
        if ceremony.purpose == .addPasskeyConditionally {
            return try policy.relyingParty(of: ceremony.site).verifyConditionalRegistration(
                response, challenge: challenge, policy: policy.authenticators, at: now)
        }
        return try policy.relyingParty(of: ceremony.site).verifyRegistration(
            response, challenge: challenge, userVerification: ceremony.userVerification,
            policy: policy.authenticators, at: now)
    }

    private func callerMayJoin(_ site: RegisteredSite?) -> Bool { work.caller.site == nil || work.caller.site == site }

    /// A ceremony of a signed-in person is bound to the session, and one for a ticket to its context. Any other is
    /// bound to the client's cookie, if it has cookies. Nil if this request lacks what it needs.
    private func binding(
        for purpose: Ceremony.Purpose, _ mode: SessionMode, _ session: Session?, _ context: TicketContext?
    ) -> [UInt8]? {
        if purpose.endsInTicket { return context?.hash }
        if purpose == .confirm || purpose == .addPasskey { return session?.id.bytes }
        return mode == .cookie ? work.caller.binding : []
    }
}
