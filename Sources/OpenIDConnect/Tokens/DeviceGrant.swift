import Accounts
import Apps
import Endpoints
import FoundationEssentials
import LatchkeyWire
import MariaDB
import OAuth
import OtherDevice
import Settings

/// The device authorization grant (RFC 8628), for an app that has authenticated.
struct DeviceGrant: Service {
    static let type: String = "urn:ietf:params:oauth:grant-type:device_code"

    let work: Work
    let provider: Provider

    /// §3.1 and §3.2.
    func begin(_ form: Parameters, by app: App, under settings: Settings) throws -> JSON {
        try requireAllowed(by: app)
        do {
            let issued = try work.deviceCodes.begin(at: app, scopes: Scopes(form.words("scope")))
            return [
                "device_code": issued.secret.text, "user_code": issued.code.description,
                "verification_uri": settings.deviceApprovalURL,
                "verification_uri_complete": issued.approvalURL(under: settings),
                "expires_in": Int(DeviceLimits.codeLife), "interval": DeviceLimits.pollSeconds,
            ]
        } catch DeviceError.tooManyCodes {
            throw OAuthError(.temporarilyUnavailable, DeviceError.tooManyCodes.description)
        }
    }

    /// §3.4 and §3.5.
    func exchange(_ form: Parameters, by app: App, attempt: inout Attempt) throws -> IssuedTokens {
        try work.requireAlone()
        try requireAllowed(by: app)
        let (codes, unknown) = (work.deviceCodes, OAuthError(.invalidGrant, "The device code is unknown or used up."))
        guard let secret = OpaqueToken(try form.required("device_code"), kind: .device),
            let request = try codes.request(with: secret, to: app.id), let scopes = request.scopes
        else { throw unknown }
        guard now < request.expiresAt else { throw OAuthError(.expiredToken, "The device code has expired.") }
        guard request.state != .denied else { throw OAuthError(.accessDenied, "The person said no.") }
        guard request.state == .approved else { throw try advice(toWaitFor: request) }
        guard let approval = try codes.approval(with: secret, to: app.id, for: .grant) else { throw unknown }

        // The first signing key is made outside any transaction.
        _ = try provider.signer(doing: work)
        return try database.transaction {
            try database.users.lock(approval.session.account.id)
            guard try codes.spend(approval) else { throw unknown }
            return try TokenIssuance(work: work, provider: provider)
                .issueTokens(to: approval.session, of: app, scopes: scopes, attempt: &attempt)
        }
    }

    private func requireAllowed(by app: App) throws(OAuthError) {
        guard app.settings.allowsOtherDevice else {
            throw OAuthError(.unauthorizedClient, "The device grant is off for this app. Turn it on with --device.")
        }
    }

    /// Waiting is no failure, so it is not an `OAuthError`, which would leave an event for each poll.
    private func advice(toWaitFor request: DeviceRequest) throws -> APIError {
        try work.deviceCodes.notePoll(of: request)
            ? APIError(400, OAuthError.Code.authorizationPending.rawValue, "The person has not answered yet.")
            : APIError(400, OAuthError.Code.slowDown.rawValue, "Wait five seconds longer between polls.")
    }
}
