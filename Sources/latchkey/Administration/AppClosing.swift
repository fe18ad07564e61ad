import Accounts
import Apps
import MariaDB
import Posix

/// Tells the operator, after an account has been signed out, whether each of its apps has let go of it.
enum AppClosing {
    /// The pool looks into the outbox twice a second, so an app that is well has answered by then.
    private static let patienceSeconds: Double = 2

    static func print(for id: UserID, in database: Database) throws {
        var uses: [AppUse] = []
        _ = try waitUntil(seconds: patienceSeconds) {
            uses = try database.appSessions.uses(by: id)
            return !uses.contains { $0.logout == .pending }
        }
        try print(uses, in: database)
    }

    /// A deleted account has no record to wait on, so this takes its apps as they were before.
    static func printAfterDeletion(_ uses: [AppUse], in database: Database) throws {
        let rows = try uses.map { use in
            let isTold = try database.apps.find(id: use.appID)?.settings.backchannelLogoutURI != nil
            return (use.name, isTold ? LogoutState.pending : .unsupported)
        }
        try print(rows: rows.map { [$0, $1.words] }, in: database)
    }

    private static func print(_ uses: [AppUse], in database: Database) throws {
        try print(rows: uses.map { [$0.name, $0.stateInWords] }, in: database)
    }

    private static func print(rows: [[String?]], in database: Database) throws {
        let gated: [[String?]] = try database.apps.hasGatedApp() ? [["Every gated host", "closed"]] : []
        guard !(rows + gated).isEmpty else { return }
        var table = Table("APP", "ITS SESSIONS")
        try table.print(rows + gated)
    }
}

extension AppUse {
    var stateInWords: String { logout?.words ?? "may be signed in" }
}

extension LogoutState {
    fileprivate var words: String {
        switch self {
        case .sent: "closed"
        case .pending: "being told"
        case .failed: "failed: close them in the app"
        case .unsupported: "to be closed by hand, in the app"
        }
    }
}
