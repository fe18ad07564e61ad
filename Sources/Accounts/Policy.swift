import FoundationEssentials
import PasskeyVerifier

/// The operator's choices, as far as they decide who gets in and for how long.
package struct Policy: Sendable {
    package struct Lifetimes: Sendable {
        package let challenge: TimeInterval
        /// How long a passkey check counts as fresh.
        package let freshness: TimeInterval
        package let session: TimeInterval
        package let idleSession: TimeInterval
        package let event: TimeInterval

        package init(challenge: Int, freshness: Int, session: Int, idleSession: Int, event: Int) {
            self.challenge = TimeInterval(challenge)
            self.freshness = TimeInterval(freshness)
            self.session = TimeInterval(session)
            self.idleSession = TimeInterval(idleSession)
            self.event = TimeInterval(event)
        }
    }

    package let relyingParty: RelyingParty
    package let name: String
    package let lifetimes: Lifetimes
    package var userVerification: UserVerification = .required
    package var authenticators: AuthenticatorPolicy = AuthenticatorPolicy()
    package var asksForAttestation: Bool = false
    package var requiresInvitation: Bool = false
    /// Whether accounts belong to the organisation, not to the people who use them.
    package var isStaff: Bool = false
    package var adminGroup: GroupName?
    package var helpdeskGroup: GroupName?
    /// The only origin at which a passkey check gives the power of either group.
    package let firstOrigin: String
    package let hasOtherWebOrigins: Bool
    package var appleAppsSignFirstOrigin: Bool = false

    package init(relyingParty: RelyingParty, name: String, webOrigins: [String], lifetimes: Lifetimes) {
        self.relyingParty = relyingParty
        self.name = name
        self.lifetimes = lifetimes
        firstOrigin = webOrigins.first ?? ""
        hasOtherWebOrigins = webOrigins.count > 1
    }
}
