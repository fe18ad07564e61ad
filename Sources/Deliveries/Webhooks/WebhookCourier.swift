import Accounts
import Administration
import FoundationEssentials
import LatchkeyWire
import MariaDB
import Settings

/// Sends events to webhooks. It reads each event when it sends it, so the outbox keeps nothing of an erased account.
package struct WebhookCourier: Courier {
    private let secretFile: SecretFile

    package init(_ settings: Settings) {
        secretFile = SecretFile(settings)
    }

    package func request(for delivery: Delivery, doing work: Work) throws -> OutgoingRequest? {
        guard let webhook = try work.database.webhooks.find(delivery.receiver.id),
            let event = try AuditEntry.read([delivery.eventID], from: work.database).first
        else { return nil }
        // A restored database gives out event ids again, so the time is part of the message's id.
        let id = "msg_\(event.id)_\(Hex.encode(event.at.sortableBytes))"
        let message = WebhookMessage(id: id, type: event.action, at: event.at, data: event.json)
        return try webhook.request(for: message, at: work.now, secretFile: secretFile)
    }

    /// The outbox is the only record of a webhook's deliveries.
    package func note(_ ending: Delivery.Ending, of delivery: Delivery, doing work: Work) {}
}
