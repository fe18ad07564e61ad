import Accounts
import FoundationEssentials
import LatchkeyCrypto
import MariaDB

/// Issues, finds and ends the cookies of gated hosts. A pass has no life of its own: each use reads its session, the
/// account's groups and the app again.
struct PassService: Service {
    struct Delivery {
        let pass: GatePass
        let browser: [UInt8]
        let returnPath: String
    }

    private static let codeLife: TimeInterval = 60
    private static let openCodesPerAccount: Int = 200

    let work: Work

    private var passes: PassStore { PassStore(database: database) }
    private var codes: CodeStore { CodeStore(database: database) }

    func announce(_ shown: [ShownPass]) {
        for candidate in shown { work.announce(candidate.pass.id, to: StoredPass.lookup) }
    }

    /// Nil unless one of them is this app's, and its session is live.
    func find(_ shown: [ShownPass], for app: AppName) throws -> (pass: StoredPass, session: any SignedInVisitor)? {
        for candidate in shown {
            var rows = try work.rows(for: candidate.pass.id, in: StoredPass.lookup)
            guard !rows.isEmpty else { continue }
            let stored = try StoredPass(&rows[0])
            guard app.names(id: stored.appID, host: stored.scope.host), stored.isOpened(by: candidate) else { continue }
            if let session = try work.sessions.visitorBehindPass(in: rows) { return (stored, session) }
        }
        return nil
    }

    /// Nil if the session has ended meanwhile.
    func issueCode(for asked: PassRequest, to app: GatedApp, in session: any SignedInVisitor, cookie: String) throws
        -> GateCode?
    {
        let owner = session.account.id
        return try database.transaction {
            guard try database.users.lock(owner), try database.sessions.exists(session.id) else { return nil }
            guard try codes.countOpen(of: owner, at: now) < Self.openCodesPerAccount else {
                throw GateRefusal.tooManyCodes.error
            }
            let knownID = try passes.id(of: session.id, for: app)
            let pass = GatePass(id: knownID ?? SecureRandom.bytes(GatePass.idSize), for: app, from: cookie)
            try passes.save(pass, of: session.id, for: app, at: now)
            if knownID == nil { try work.audit.record(.appSignIn, about: owner, detail: app.name, app: app.id) }
            let code = GateCode()
            try codes.insert(code, carrying: pass, for: asked, to: app, of: owner, expiresAt: now + Self.codeLife)
            return code
        }
    }

    /// The first request that shows a code spends it, whichever browser sent that.
    func spend(_ code: GateCode, at app: GatedApp) throws -> Delivery? {
        guard let stored = try database.transaction({ try codes.take(code.hash(in: app.scope)) }),
            now < stored.expiresAt, let pass = code.unseal(stored.sealedPass)
        else { return nil }
        return Delivery(pass: pass, browser: stored.browser, returnPath: stored.returnPath)
    }

    func end(_ pass: StoredPass, of session: any SignedInVisitor, at app: GatedApp) throws {
        try database.transaction {
            guard try database.users.lock(session.account.id), try passes.delete(pass.id) else { return }
            // Such a session opens nothing else, and its browser could not end it on Latchkey's own page.
            if session is DeviceSession { try database.sessions.delete(session.id, of: session.account.id) }
            try work.audit.record(.appSignOut, about: session.account.id, detail: app.name, app: app.id)
        }
    }
}

extension Work {
    var passes: PassService { PassService(work: self) }
}
