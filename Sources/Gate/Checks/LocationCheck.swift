import Accounts
import Apps
import Endpoints
import HTTP
import LatchkeyWire
import MariaDB
import Settings

/// Decides about a gated location on one of Latchkey's own origins, where the session's cookie or token counts.
struct LocationCheck {
    /// The session, and in the same read whether any host is gated.
    private static let lookup: SharedLookup<SessionID> = SharedLookup { ids in
        """
        SELECT s.id, \(AppStore.anyIsGated), \(SessionRows.columns) FROM usersession s \(SessionRows.joins)
        WHERE s.id IN (\(set: ids))
        """
    }

    private let context: RequestContext
    private let request: GatedRequest
    /// The origin that the visitor is on. The settings supply the scheme and port, since TLS may end in a proxy.
    private let origin: WebOrigin
    /// Whether this is the first origin's host, which an app may share only while it guards nothing else.
    private let isOnFirstHost: Bool

    init(_ context: RequestContext, _ request: GatedRequest, mayShareFirstHost: Bool) throws {
        let (origins, address) = (context.settings.origins, request.address)
        let asked = origins.filter { $0.host == address?.host }
        let port = address?.port ?? 443
        guard
            let origin = asked.first(where: { $0.port == port }) ?? asked.first
                ?? origins.first(where: { $0.host == request.blockName })
        else { throw GateRefusal.notAnOrigin(request.blockName).error }
        self.context = context
        self.request = request
        self.origin = origin
        isOnFirstHost = !mayShareFirstHost && [origin.host, request.blockName].contains(origins[0].host)
    }

    static func announce(_ context: RequestContext) throws {
        for proof in context.sessionProofs { try context.work.announce(proof.sessionID, to: lookup) }
    }

    func answer() throws -> Reply {
        let closed = { GateRefusal.sharedFirstHost(context.settings.origins[0].host).error }
        if isOnFirstHost, context.settings.needsHostOfItsOwn { throw closed() }
        let found = try findSession()
        if isOnFirstHost, try found?.anyHostIsGated ?? context.work.database.apps.hasGatedApp() { throw closed() }

        let required = try request.requirements(defaultGroup: request.isOptional ? "*" : "")
        // A location with no group admits nobody, so signing in would not help.
        if found == nil, required.groups.isEmpty, !request.isOptional { throw Refusal.notInGroup }
        guard request.includesSnippet || request.isOptional else { throw GateRefusal.inheritedGate.error }
        let isTrusted = context.settings.browserOrigins.allows
        let isCrossOrigin = found?.isByCookie == true && request.actsForAnotherOrigin(isTrusted: isTrusted)
        return try Admission(context: context, request: request, requirements: [required])
            .answer(to: found?.session, isCrossOrigin: isCrossOrigin) { confirming in
                SignInPage(on: origin, settings: context.settings, for: context.request)
                    .redirect(returningTo: origin.description + request.uri, confirming: confirming)
            }
    }

    /// Any one proof will do, since `Authorization` may be the app's own.
    private func findSession() throws -> (session: Session, isByCookie: Bool, anyHostIsGated: Bool)? {
        let work = try context.work
        for proof in context.sessionProofs {
            var rows = try work.rows(for: proof.sessionID, in: Self.lookup)
            guard !rows.isEmpty else { continue }
            _ = try rows[0].next(SessionID.self)
            let anyHostIsGated: Bool = try rows[0].next()
            guard let session = try work.sessions.find(proof, in: rows) else { continue }
            let isByCookie = if case .cookie = proof { true } else { false }
            return (session, isByCookie, anyHostIsGated)
        }
        return nil
    }
}
