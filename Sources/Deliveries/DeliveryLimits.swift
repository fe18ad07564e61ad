import FoundationEssentials

/// The outbox's limits and times. docs/reference/deliveries.md states them.
enum DeliveryLimits {
    static let webhooks: Int = 20
    /// Beyond this many, a webhook's oldest deliveries are dropped.
    static let deliveriesPerWebhook: Int = 20_000
    /// For each receiver: this many first attempts, and as many retries.
    static let requestsAtOnce: Int = 4
    /// An answer is read no further than this.
    static let answerBytes: Int = 64 * 1024

    /// Short enough that a first attempt which hangs is still repeated within ten seconds.
    static let firstAttemptSeconds: Int = 7
    static let retrySeconds: Int = 20
    /// How long past its time limit an attempt is left to the pool that began it.
    static let leaseMargin: TimeInterval = 2
    static let longestPause: TimeInterval = 60
    static let retryPeriod: TimeInterval = 24 * 60 * 60
    /// About an hour's worth. A clock that jumps, or a machine that was off, does not use these up.
    static let leastAttempts: Int = 60
    /// How long a delivery that was given up is still reported.
    static let abandonedLife: TimeInterval = 7 * 24 * 60 * 60
}
