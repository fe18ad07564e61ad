import Accounts
import Endpoints
import LatchkeyProtocol
import MariaDB

enum SessionOperations {
    static func logout(_ context: RequestContext, _ session: Session) throws -> Reply {
        try context.work.sessions.signOut(session)
        return try Reply(answer: EmptyMessage(), cookies: .endSession(session.id))
    }

    static func list(_ context: RequestContext, _ session: Session) throws -> Reply {
        let sessions = try context.work.sessions.all(of: session.account.id).map { SessionInfo($0, in: session) }
        return try Reply(answer: SessionListAnswer(sessions: sessions))
    }

    static func listActivity(_ context: RequestContext, _ session: Session) throws -> Reply {
        let events = try context.work.database.events.ownEvents(of: session.account.id).map {
            ActivityInfo(
                at: $0.at, action: $0.action.rawValue, newBrowser: $0.isFromNewBrowser, byOwner: $0.isByOwner,
                address: $0.address, userAgent: $0.userAgent)
        }
        return try Reply(answer: ActivityListAnswer(events: events))
    }

    static func revoke(_ context: RequestContext, _ session: Session, _ request: RevokeSessionRequest) throws -> Reply {
        if request == .others {
            try context.work.sessions.revokeAll(otherThan: session)
            return try Reply(answer: EmptyMessage())
        }
        guard let id = SessionID(request.id) else { throw Refusal.unknownSession }
        try context.work.sessions.revoke(id, in: session)
        return try Reply(answer: EmptyMessage(), cookies: .endSession(id))
    }
}

extension SessionInfo {
    init(_ listed: SessionSummary, in session: Session?) {
        self.init(
            id: listed.id.description, current: listed.id == session?.id, createdAt: listed.createdAt,
            lastSeenAt: listed.lastSeenAt, address: listed.address, userAgent: listed.userAgent)
        onlyApp = listed.onlyApp
    }
}
