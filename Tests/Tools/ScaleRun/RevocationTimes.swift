import Harness
import LatchkeyWire
import Posix
import Settings

/// Times each revocation for a member who holds one sign-in to an app, and for one who holds far more codes and tokens
/// than the limits now allow, as a database from before them may.
struct RevocationTimes {
    private enum Revocation: String, CaseIterable {
        case signOut = "sign out everywhere"
        case disable, delete
        case removeApp = "remove the app"
    }

    private static let boundMilliseconds: Int = 1000
    private static let codes: Int = 410_000
    private static let tokens: Int = 524_000
    private static let appSessions: Int = 1000

    private let folder: TemporaryFolder
    private let stack: Stack
    private let admin: App
    private let inbox: Inbox

    init(on database: Database) throws {
        folder = try TemporaryFolder()
        stack = try Stack(Stack.providerSettings(in: folder), database: database)
        admin = App(stack, .token)
        admin.token = try stack.latchkey("keys", "add", "revoker", "--role", "admin").checked().trimmed
        inbox = try Inbox()
    }

    /// Returns whether every revocation held, and came within the bound.
    func run() throws -> Bool {
        say(
            "\nRevoking, in ms, with: one sign-in; \(Self.codes) codes and \(Self.tokens) tokens; \(Self.appSessions) app sessions"
        )
        let app = try newApp()
        let hoarded = try signIn("hoarder", to: app)
        try hoard(at: app)
        var slowest = 0
        // No revocation deletes the hoard, so it is made once and handed to the next member.
        for (index, revocation) in Revocation.allCases.enumerated() {
            let (plainApp, busyApp) = (try newApp(), try newApp())
            let plain = try signIn("plain\(index)", to: plainApp)
            let hoarder = index == 0 ? hoarded : try signIn("hoarder\(index)", to: app)
            try handHoard(to: hoarder.id, at: app)
            let busy = try signIn("busy\(index)", to: busyApp)
            try fillAppSessions(of: busy.id, at: busyApp)
            let times = try [(plain, plainApp), (hoarder, app), (busy, busyApp)].map { member, app in
                let time = try milliseconds { try revoke(revocation, member.id, app) }
                guard try app.userinfo(member.token).status == 401 else { throw HarnessError("A token still works.") }
                return time
            }
            say(times.map(String.init).joined(separator: "\t") + "\t" + revocation.rawValue)
            slowest = max(slowest, times.max() ?? 0)
            guard try waitUntil(seconds: 120, { try stack.count("delivery") == 0 }) else { return false }
        }
        return slowest < Self.boundMilliseconds
    }

    private func newApp() throws -> OpenIDApp {
        try OpenIDApp(on: stack, options: ["--backchannel-logout-uri", inbox.url])
    }

    private func signIn(_ name: String, to app: OpenIDApp) throws -> (id: String, token: String) {
        let member = App(stack, .browser)
        try member.signUp(name)
        return (try member.userID() ?? "", try app.signIn(member.http).access)
    }

    private func revoke(_ revocation: Revocation, _ id: String, _ app: OpenIDApp) throws {
        switch revocation {
        case .signOut: try admin.succeed("adminLogout", ["userId": id])
        case .disable: try admin.succeed("adminUpdateUser", ["userId": id, "disabled": true])
        case .delete: try admin.succeed("adminDeleteUser", ["userId": id])
        case .removeApp: try stack.latchkey("apps", "remove", app.id).checked()
        }
    }

    private func hoard(at app: OpenIDApp) throws {
        try stack.sql(
            """
            SELECT z.id, z.session_id, z.app_registration INTO @id, @session, @registration
            FROM appauthorization z WHERE z.app_id = '\(app.id)';
            INSERT INTO appauthorization (id, app_id, app_registration, session_id, scopes, checked_at, code_hash,
                code_expires_at, redirect_uri)
            SELECT UNHEX(CONCAT('ff', LPAD(seq, 30, '0'))), '\(app.id)', @registration, @session, 'openid', NOW(), '',
                NOW() + INTERVAL 1 DAY, ''
            FROM seq_1_to_\(Self.codes);
            INSERT INTO apptoken (id, authorization_id, token_hash, scopes, expires_at)
            SELECT UNHEX(CONCAT('ff', LPAD(seq, 30, '0'))), @id, '', 'openid', NOW() + INTERVAL 1 DAY
            FROM seq_1_to_\(Self.tokens)
            """)
    }

    private func handHoard(to id: String, at app: OpenIDApp) throws {
        try stack.sql(
            """
            UPDATE appauthorization SET session_id = (SELECT id FROM usersession WHERE user_id = '\(id)')
            WHERE app_id = '\(app.id)'
            """)
    }

    private func fillAppSessions(of id: String, at app: OpenIDApp) throws {
        try stack.sql(
            """
            INSERT INTO appsession (session_id, app_id, user_id, signed_in_at)
            SELECT RANDOM_BYTES(16), '\(app.id)', '\(id)', NOW() FROM seq_2_to_\(Self.appSessions)
            """)
    }
}
