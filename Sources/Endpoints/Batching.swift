import Accounts
import HTTP
import MariaDB
import PasskeyVerifier

/// A kind of request that is cheaper to answer together with others of its kind.
package enum Lane: Int, CaseIterable, Sendable {
    /// Requests that read a session, and write nothing.
    case sessions
    /// Likewise for an app's access token. A lock on the provider's tables must not hold up the gate.
    case accessTokens
    /// First steps of sign-ins that name nobody, and so write nothing.
    case challenges
    case signIns
    case signUpBegins
    case signUps
    /// The two steps of a sign-in to an app by OpenID Connect.
    case appCodes
    case appTokens

    /// A request that only reads is never tried again alone, so its batch waits and retries as it would itself.
    package var timeouts: Timeouts { (takesWrites ? Timeouts.shared : .request).onOneConnection }

    /// The longest that a batch waits to fill, under load. The more a batch saves, the longer that is worth.
    package var linger: Duration {
        switch self {
        case .challenges: .zero
        case .sessions, .accessTokens: .milliseconds(1)
        case .signIns, .signUpBegins, .signUps, .appCodes, .appTokens: .milliseconds(5)
        }
    }

    var takesWrites: Bool {
        switch self {
        case .sessions, .accessTokens, .challenges: false
        case .signIns, .signUpBegins, .signUps, .appCodes, .appTokens: true
        }
    }
}

/// How an endpoint's requests join batches. Both members are only hints: a wrong one costs time, and changes no answer.
package struct Batching: Sendable {
    /// Looks at the request before it is parsed. Nil for one that is better answered alone.
    let lane: @Sendable (Request) -> Lane?
    /// Tells the batch what the guard and the handler will look up.
    let announce: @Sendable (RequestContext) throws -> Void

    package init(
        lane: @escaping @Sendable (Request) -> Lane?, announce: @escaping @Sendable (RequestContext) throws -> Void
    ) {
        self.lane = lane
        self.announce = announce
    }

    /// For an endpoint that writes nothing, and reads only what `announce` names.
    package static func reading(in lane: Lane, announce: @escaping @Sendable (RequestContext) throws -> Void)
        -> Batching
    {
        Batching(lane: { _ in lane }, announce: announce)
    }

    package static let readingSession: Batching = .reading(in: .sessions) { context in
        let sessions = try context.work.sessions
        if let cookie = context.cookies.session { sessions.announce(cookie.sessionID) }
        if let token = context.sessionToken { sessions.announce(token.sessionID) }
    }

    /// A first step with a username writes a row of its own, so it goes alone.
    package static let signIn: Batching = Batching { request in
        request.mentions("clientDataJSON") ? .signIns : request.mentions("username") ? nil : .challenges
    } announce: { context in
        guard context.arguments.finishesCeremony else { return }
        try context.work.signIn.announce(AuthenticationResponse(json: context.arguments.credential))
    }

    package static let signUp: Batching = Batching { request in
        request.mentions("clientDataJSON") ? .signUps : .signUpBegins
    } announce: { context in
        guard context.arguments.finishesCeremony else { return }
        try context.work.signUp.announce(RegistrationResponse(json: context.arguments.credential))
    }
}

extension Endpoint {
    package func batched(as batching: Batching) -> Endpoint {
        var endpoint = self
        endpoint.batching = batching
        return endpoint
    }
}

extension Request {
    /// Whether the word is anywhere in the query or the body.
    package func mentions(_ word: String) -> Bool {
        let word = Array(word.utf8)
        // `firstRange(of:)` would cost a tenth of a sign-in.
        func occurs(in bytes: [UInt8]) -> Bool {
            bytes.indices.contains { bytes[$0] == word[0] && bytes[$0...].starts(with: word) }
        }
        return body.map(occurs) == true || occurs(in: query)
    }
}
