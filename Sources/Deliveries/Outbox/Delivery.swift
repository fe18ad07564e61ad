import Accounts
import FoundationEssentials
import MariaDB

/// An app or a webhook, as the outbox knows it.
package struct Receiver: Sendable, Hashable {
    package enum Kind: String, Sendable, CaseIterable, SQLValue {
        case logout, webhook
    }

    package let kind: Kind
    /// The app's client id, or the webhook's id.
    package let id: String

    package init(_ kind: Kind, id: String) {
        self.kind = kind
        self.id = id
    }
}

/// A receiver's first attempts, or its retries. They wait apart, so that old failures never delay news.
struct DeliveryQueue: Hashable {
    enum State: String, SQLValue {
        case new, tried
    }

    let receiver: Receiver
    let state: State

    /// The time limit of each attempt.
    var seconds: Int { state == .new ? DeliveryLimits.firstAttemptSeconds : DeliveryLimits.retrySeconds }
}

/// A row of `delivery` that this pool is attempting. It names what to tell, and each attempt words that afresh.
package struct Delivery {
    /// How a delivery left the outbox.
    package enum Ending {
        case sent
        /// It failed for a day.
        case abandoned
        /// Its receiver or its event is gone.
        case pointless
    }

    let queue: DeliveryQueue
    /// Zero for a logout.
    let eventID: Int
    /// Of a logout: the session that ended, and its account.
    package let sessionID: SessionID
    package let userID: UserID?
    /// Including this one.
    let attempts: Int
    let givesUpAt: Date
    /// When another pool may take it. It also tells this attempt from a later one at the same row.
    let leaseEnd: Date

    package var receiver: Receiver { queue.receiver }

    func isLastAttempt(at now: Date) -> Bool { now >= givesUpAt && attempts >= DeliveryLimits.leastAttempts }

    /// How long to wait after this attempt has failed: 2 seconds, then twice as long each time.
    var pause: TimeInterval { min(TimeInterval(1 << min(attempts, 16)), DeliveryLimits.longestPause) }
}

/// Turns one kind of delivery into a request.
package protocol Courier: Sendable {
    /// Nil if there is no longer anyone or anything to tell.
    func request(for delivery: Delivery, doing work: Work) throws -> OutgoingRequest?
    /// Runs in the transaction that ends the delivery.
    func note(_ ending: Delivery.Ending, of delivery: Delivery, doing work: Work) throws
}
