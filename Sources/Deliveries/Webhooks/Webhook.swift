import FoundationEssentials
import LatchkeyCrypto
import LatchkeyWire
import OAuth
import Settings

/// An address that is sent events, as the Standard Webhooks specification describes.
package struct Webhook: Sendable {
    package let id: String
    package let url: ReceiverURL
    /// Empty for every action.
    package let actions: [String]
    /// The signing key, encrypted with the secret file.
    let encryptedKey: [UInt8]
    package let createdAt: Date
    /// How many deliveries found no room in the outbox, and when that last happened.
    package var dropped: Int = 0
    package var droppedAt: Date?

    package var receiver: Receiver { Receiver(.webhook, id: id) }

    /// Throws unless this host can sign for it.
    package func signingKey(from file: SecretFile) throws(SecretFileError) -> [UInt8] {
        guard let key = try file.read().decrypt(encryptedKey, label: Self.keyLabel(id)) else {
            throw SecretFileError(
                problem: "The secret file \(file.path) is not the one that encrypted the webhook's secret.",
                fix: "Copy the right one from another host or a backup, or remove the webhook and add it again.")
        }
        return key
    }

    static func keyLabel(_ id: String) -> [UInt8] { Array("webhook \(id)".utf8) }

    /// `message.id` is the same in every attempt, and the signature is of this one.
    func request(for message: WebhookMessage, at now: Date, secretFile: SecretFile) throws -> OutgoingRequest {
        let body: JSON = ["type": message.type, "timestamp": message.at, "data": message.data]
        let seconds = Int(now.timeIntervalSince1970)
        let signature = HMACKey(try signingKey(from: secretFile)).tag(
            Array("\(message.id).\(seconds).".utf8) + body.bytes)
        return OutgoingRequest(
            to: url,
            headers: [
                "Content-Type": "application/json", "webhook-id": message.id, "webhook-timestamp": String(seconds),
                "webhook-signature": "v1," + Base64.standard(signature),
            ], body: body.bytes)
    }
}

/// What a webhook is told.
struct WebhookMessage {
    let id: String
    let type: String
    let at: Date
    let data: JSON
}
