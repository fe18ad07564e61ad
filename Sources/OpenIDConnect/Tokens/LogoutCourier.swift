import Accounts
import Apps
import Deliveries
import FoundationEssentials
import LatchkeyCrypto
import LatchkeyWire
import MariaDB
import OAuth

/// OpenID Connect Back-Channel Logout 1.0: tells an app that a session which signed in to it has ended.
package struct LogoutCourier: Courier {
    private let provider: Provider

    package init(_ provider: Provider) {
        self.provider = provider
    }

    /// Each attempt has a new token, since apps refuse one that is old or that they have seen.
    package func request(for delivery: Delivery, doing work: Work) throws -> OutgoingRequest? {
        guard let app = try work.database.apps.find(id: delivery.receiver.id),
            let url = app.settings.backchannelLogoutURI, let userID = delivery.userID
        else { return nil }
        let events: JSON = ["http://schemas.openid.net/event/backchannel-logout": [:] as JSON]
        let claims: JSON = [
            "iss": provider.issuer.description, "aud": app.id, "iat": work.now.unixSeconds,
            "exp": (work.now + ProviderLimits.logoutTokenLife).unixSeconds, "jti": Base64.url(SecureRandom.bytes(16)),
            "sub": userID.subject, "sid": IDTokens.tag(of: delivery.sessionID, for: app.id), "events": events,
        ]
        let signer = try provider.signer(doing: work)
        let token = try SignedToken.sign(claims, as: "logout+jwt", with: signer.key, id: signer.id)
        return OutgoingRequest(
            to: url, headers: ["Content-Type": "application/x-www-form-urlencoded"],
            body: Array(Parameters(["logout_token": token]).encoded.utf8))
    }

    package func note(_ ending: Delivery.Ending, of delivery: Delivery, doing work: Work) throws {
        let state: LogoutState =
            switch ending {
            case .sent: .sent
            case .abandoned: .failed
            case .pointless: .unsupported
            }
        try work.database.appSessions.note(state, of: delivery.sessionID, at: delivery.receiver.id)
    }
}
