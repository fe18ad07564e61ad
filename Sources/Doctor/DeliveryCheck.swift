import Accounts
import Apps
import Deliveries
import FoundationEssentials
import LatchkeyServer
import MariaDB
import OAuth
import Settings

/// Whether apps and webhooks accept what they are sent. It reads the outbox, and sends nothing.
struct DeliveryCheck {
    /// For how long dropped deliveries are worth a warning.
    private static let memory: TimeInterval = 7 * 24 * 60 * 60

    let settings: Settings

    func findings() -> [Finding] {
        // The database's own check has said what is wrong with it.
        guard let work = try? settings.commandWork() else { return [] }
        do {
            return try work.database.apps.all().compactMap { try finding(of: $0, in: work.database) }
                + work.database.webhooks.all().map { try finding(of: $0, doing: work) }
        } catch {
            return [.problem("The outbox cannot be read. \(error)", fix: "Run latchkey migrate.")]
        }
    }

    private func finding(of app: App, in database: Database) throws -> Finding? {
        let backlog = try database.backlog(of: Receiver(.logout, id: app.id))
        guard backlog.isTroubled else { return nil }
        return .warning(
            "\(app.name) is not accepting sign-outs, so people may still be signed in to it: \(backlog.summary)",
            fix: "Check the app and its --backchannel-logout-uri. The view admin_app_sessions says who is affected.")
    }

    private func finding(of webhook: Webhook, doing work: Work) throws -> Finding {
        let name = "The webhook \(webhook.id) at \(webhook.url.origin)"
        do {
            _ = try webhook.signingKey(from: SecretFile(settings))
        } catch {
            return .problem("\(name) cannot be sent anything. \(error.problem)", fix: error.fix)
        }
        let fix = "Check the receiver, then run: latchkey webhooks test \(webhook.id)"
        let backlog = try work.database.backlog(of: webhook.receiver)
        if backlog.isTroubled { return .warning("\(name) is failing: \(backlog.summary)", fix: fix) }
        if let time = webhook.droppedAt, time > work.now - Self.memory {
            return .warning("\(name) fell so far behind that \(webhook.dropped) deliveries were dropped.", fix: fix)
        }
        return .ok("\(name) has no failing deliveries.")
    }
}
