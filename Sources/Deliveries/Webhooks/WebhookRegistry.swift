import Accounts
import Administration
import FoundationEssentials
import LatchkeyCrypto
import LatchkeyWire
import MariaDB
import OAuth
import Settings

/// Why a webhook could not be added or found.
package enum WebhookError: ExplainedError {
    case notFound(String)
    case tooMany

    package var explanation: Explanation {
        switch self {
        case .notFound(let id): (404, "unknown_webhook", "No webhook has the id \"\(id)\".")
        case .tooMany: (409, "too_many_webhooks", "There can be \(DeliveryLimits.webhooks) webhooks. Remove one first.")
        }
    }
}

/// Adds, tests and removes webhooks.
package struct WebhookRegistry: Service {
    package let work: Work
    private let secretFile: SecretFile

    package init(_ administrator: Administrator, secretFile: SecretFile) throws(Refusal) {
        try administrator.require(.assign)
        work = administrator.work
        self.secretFile = secretFile
    }

    package func all() throws -> [Webhook] { try database.webhooks.all() }

    /// With no actions, it is sent every event. The secret is returned this once.
    package func add(_ url: ReceiverURL, for actions: Set<Event.Action>) throws -> (webhook: Webhook, secret: String) {
        let id = Hex.encode(SecureRandom.bytes(8))
        let key = SecureRandom.bytes(32)
        let webhook = Webhook(
            id: id, url: url, actions: actions.map(\.rawValue).sorted(),
            encryptedKey: try secretFile.read().encrypt(key, label: Webhook.keyLabel(id)), createdAt: now)
        try database.transaction {
            guard try all().count < DeliveryLimits.webhooks else { throw WebhookError.tooMany }
            // The event comes first, since the receiver cannot have its secret yet.
            try work.audit.record(.addWebhook, about: nil, detail: "\(id): \(url.origin)")
            try database.webhooks.insert(webhook)
        }
        return (webhook, "whsec_" + Base64.standard(key))
    }

    /// Sends a message of the type `test` from this process, once.
    package func test(_ id: String) throws -> AttemptResult {
        let message = WebhookMessage(
            id: "msg_test_" + Hex.encode(SecureRandom.bytes(8)), type: "test", at: now, data: [:])
        return try find(id).request(for: message, at: now, secretFile: secretFile).sendNow()
    }

    package func remove(_ id: String) throws -> Webhook {
        try database.transaction {
            let webhook = try find(id)
            try database.webhooks.delete(id)
            try work.audit.record(.removeWebhook, about: nil, detail: "\(id): \(webhook.url.origin)")
            return webhook
        }
    }

    private func find(_ id: String) throws -> Webhook {
        guard let webhook = try all().first(where: { $0.id == id }) else { throw WebhookError.notFound(id) }
        return webhook
    }
}
