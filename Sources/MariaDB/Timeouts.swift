/// How long a connection waits, and how often it tries a transaction that met another.
package struct Timeouts: Sendable {
    /// Whom the connection works for, which decides where it comes from and what its failures mean.
    enum Use: Sendable {
        /// Borrowed from the cluster for each statement or transaction.
        case request
        /// Borrowed too, for a transaction that several requests share.
        case shared
        /// A connection of its own, whose failures never mark the database as down.
        case background
        /// A connection of its own, so session variables and locks last from one statement to the next.
        case command
    }

    let use: Use
    var connectSeconds: UInt32
    let answerSeconds: UInt32
    let lockSeconds: UInt32
    let attempts: Int
    /// Whether it borrows the same connection when possible, so that no other need prepare a batch's many statements.
    private(set) var keepsToOneConnection: Bool = false

    package var onOneConnection: Timeouts {
        var timeouts = self
        timeouts.keepsToOneConnection = true
        return timeouts
    }

    /// For serving: a quick refusal is better than a queue.
    package static let request: Timeouts = Timeouts(
        use: .request, connectSeconds: 2, answerSeconds: 3, lockSeconds: 2, attempts: 10)

    /// For work shared by several requests, where one's locked row must not hold up the rest. Its pauses add up to a
    /// few milliseconds, which is enough to outlast another batch.
    package static let shared: Timeouts = Timeouts(
        use: .shared, connectSeconds: 2, answerSeconds: 3, lockSeconds: 0, attempts: 4)

    /// For work that no request depends on. It may be slow, and it never waits for a lock.
    package static let background: Timeouts = Timeouts(
        use: .background, connectSeconds: 2, answerSeconds: 30, lockSeconds: 0, attempts: 2)

    /// For commands, whose statements may rebuild a large table.
    package static let command: Timeouts = Timeouts(
        use: .command, connectSeconds: 10, answerSeconds: 3600, lockSeconds: 60, attempts: 10)
}
