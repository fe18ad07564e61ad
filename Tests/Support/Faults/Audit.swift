import Harness
import LatchkeyWire
import Posix
import SoftwareAuthenticator

/// The promises that were broken, counted after the faults are over.
package struct Audit: Sendable, Equatable {
    package var lostAccounts: Int
    package var reusedChallenges: Int
    package var returnedSessions: Int
    package var surprises: [String]

    package static let clean: Audit = Audit(lostAccounts: 0, reusedChallenges: 0, returnedSessions: 0, surprises: [])
}

extension Traffic {
    /// Tries every revoked token, sends every finish once more, and signs in to every account.
    package func audit() throws -> Audit {
        let before = ledger
        _ = try answers(to: before.revokedTokens, tryRevoked)
        _ = try answers(to: before.finishes, send)
        let signIns = try answers(to: before.accounts) { [stacks] account in
            try App(stacks[0], .token).signIn(with: account.passkey)
        }
        let lost = zip(before.accounts, signIns).count { $0.id != $1.json["userId"]?.string }

        // A finish may have been committed without being acknowledged, so the server's own record counts as well.
        let recordedTwice = try stacks[0].sql(
            """
            SELECT user_agent FROM event WHERE refusal IS NULL AND user_agent LIKE 'finish-%'
            GROUP BY user_agent HAVING COUNT(*) > 1
            """)
        let after = ledger
        let reused = Set(after.acceptances.filter { $0.value > 1 }.keys).union(recordedTwice.joined())
        return Audit(
            lostAccounts: lost, reusedChallenges: reused.count, returnedSessions: after.returnedTokens.count,
            surprises: after.surprises)
    }

    /// A 503 proves nothing either way, so each request is repeated until it gets a real answer.
    private func answers<Item: Sendable>(
        to items: [Item], _ request: @escaping @Sendable (Item) throws -> HTTPResponse
    ) throws -> [HTTPResponse] {
        let threads = 4
        let shares = try simultaneously(threads) { thread in
            try items[items.count * thread / threads..<items.count * (thread + 1) / threads].map { item in
                var answer = try request(item)
                _ = try waitUntil(seconds: 60) {
                    if answer.asksToRetry { answer = try request(item) }
                    return !answer.asksToRetry
                }
                guard answer.status < 500 else { throw HarnessError("The audit was answered with \(answer)") }
                return answer
            }
        }
        return Array(shares.joined())
    }
}
