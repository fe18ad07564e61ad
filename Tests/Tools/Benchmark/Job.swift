import LatchkeyCrypto
import SoftwareAuthenticator

/// One unit of work, each time for an account drawn at random: from all, from 1,000 in use for reading, or from 100
/// at a gate.
enum Job: String, CaseIterable, Sendable {
    /// A usernameless challenge and its assertion.
    case signin
    /// Both steps.
    case signup
    /// `readUser` with cookie and token.
    case read
    /// A small file in a gated location.
    case gate
    /// The same file on a gated host.
    case host
    /// The same file behind oauth2-proxy, in place of Latchkey.
    case proxy
    /// A usernameless challenge that is never answered.
    case challenge
    /// A signed-in person's sign-in to an app: authorize, then token.
    case oidc
    /// An app's request for the claims of an access token.
    case userinfo
    /// Any other of Latchkey's jobs, each as likely as the next.
    case mixed

    private static let mix: [Job] = allCases.filter { $0 != .proxy && $0 != .mixed }

    var needsAccessTokens: Bool { self == .userinfo || self == .mixed }

    func run(as visitor: Visitor, on site: Site) throws {
        let number = site.population.randomNumber()
        switch self {
        case .signin:
            let challenge = try visitor.begin("/?operation=login")
            let passkey = site.population.passkey(number, origin: site.origin)
            try visitor.send("/?operation=login", json: passkey.assertion(challenge: challenge).signed().json)
        case .signup:
            var passkey = site.population.passkey(number, origin: site.origin)
            passkey.id = SecureRandom.bytes(20)
            let challenge = try visitor.begin("/?operation=createUser&username=new\(UInt64.random(in: 0 ... .max))")
            try visitor.send("/?operation=createUser", json: passkey.registration(challenge: challenge).signed().json)
        case .read:
            // A session that is in use, unlike one drawn from a million, is not written to at every request.
            let (cookie, token) = site.population.secrets(number % min(site.population.count, 1000) + 1)
            visitor.headers = "Cookie: latchkey_session=\(cookie)\r\nAuthorization: Bearer \(token)\r\n"
            try visitor.send("/?operation=readUser")
        case .gate:
            try site.gatedLocation.fetch(number, as: visitor)
        case .host:
            try site.gatedHost.fetch(number, as: visitor)
        case .proxy:
            try site.behindProxy.fetch(number, as: visitor)
        case .mixed:
            try Self.mix.randomElement()?.run(as: visitor, on: site)
        case .oidc:
            _ = try site.app.signIn(
                cookie: site.population.secrets(number % min(site.population.count, 1000) + 1).cookie, as: visitor)
        case .userinfo:
            visitor.headers = "Authorization: Bearer \(site.app.accessToken(number))\r\n"
            try visitor.send("/latchkey/oidc/userinfo")
        case .challenge:
            _ = try visitor.begin("/?operation=login")
        }
    }
}
