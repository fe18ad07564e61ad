import Foundation
import Harness
import LatchkeyWire
import Posix
import Settings
import SoftwareAuthenticator
import Synchronization

/// Clients that sign up, sign in, replay and revoke without pause, and write down what they are told.
package final class Traffic: Sendable {
    /// Ends a client's round, after a fault or a surprise.
    private struct Interrupted: Error {}

    let record: Mutex<Ledger> = Mutex(Ledger())
    let stacks: [Stack]
    private let isStopping: Atomic<Bool> = Atomic(false)
    private let running: DispatchGroup = DispatchGroup()

    /// Each request goes to any one of `stacks`.
    package init(on stacks: [Stack]) { self.stacks = stacks }

    package var ledger: Ledger { record.withLock { $0 } }

    /// Keeps the clients going for as long as `body` runs.
    package func during<Result>(clients: Int = 4, _ body: () throws -> Result) rethrows -> Result {
        isStopping.store(false, ordering: .relaxed)
        for _ in 0..<clients {
            running.enter()
            Thread.detachNewThread {
                while !self.isStopping.load(ordering: .relaxed) { self.playRound() }
                self.running.leave()
            }
        }
        defer {
            isStopping.store(true, ordering: .relaxed)
            running.wait()
        }
        return try body()
    }

    /// Returns once `count` more sign-ins have been acknowledged.
    package func awaitSignIns(_ count: Int = 10) throws {
        let target = record.withLock { $0.signIns } + count
        guard waitUntil(seconds: 120, { record.withLock { $0.signIns } >= target }) else {
            throw HarnessError(
                "Sign-ins did not go on. \(ledger.surprises.suffix(3)) \(stacks[0].poolLog.suffix(1500))")
        }
    }

    private func playRound() {
        do {
            let (name, passkey, first) = try signUp()
            let second = try signIn(with: passkey, as: nil)
            let third = try signIn(with: passkey, as: name)
            try revoke(first) { try ask("logout", token: first) }
            try revoke(second) { try ask("revokeSession", ["id": "others"], token: third) }
        } catch is Interrupted {
            usleep(20_000)
        } catch {
            record.withLock { $0.surprises.append("\(error)") }
            usleep(20_000)
        }
    }

    private func signUp() throws -> (name: String, passkey: Passkey, token: String) {
        let name = "user-\(UInt64.random(in: 0...UInt64.max))"
        let options = App.Options(
            json: try ask("createUser", ["username": name, "session": "token"])["publicKey"].json)
        let passkey = Passkey(rpID: stacks[0].settings.rpID, origin: stacks[0].origin, userHandle: options.userHandle)
        let answer = try finish("createUser", passkey.registration(challenge: options.challenge).signed().json) {
            $0.accounts.append(($1["userId"]?.string ?? "", passkey))
        }
        return (name, passkey, answer["bearerToken"]?.string ?? "")
    }

    private func signIn(with passkey: Passkey, as name: String?) throws -> String {
        let options = App.Options(json: try ask("login", ["username": name, "session": "token"])["publicKey"].json)
        let answer = try finish("login", passkey.assertion(challenge: options.challenge).signed().json) { ledger, _ in
            ledger.signIns += 1
        }
        return answer["bearerToken"]?.string ?? ""
    }

    /// Sends the finish twice, as a client that lost the first answer would, or someone who had copied it.
    private func finish(_ operation: String, _ body: JSON, accepted: (inout Ledger, JSON) -> Void) throws -> JSON {
        let finish = record.withLock { ledger in
            let finish = Ledger.Finish(label: "finish-\(ledger.finishes.count)", operation: operation, body: body)
            ledger.finishes.append(finish)
            return finish
        }
        let answers = try (0..<2).map { _ in try send(finish) }
        guard let answer = answers.first(where: { $0.status == 200 }) else { throw failure(operation, answers[0]) }
        record.withLock { accepted(&$0, answer.json) }
        return answer.json
    }

    private func revoke(_ token: String, by request: () throws -> JSON) throws {
        _ = try request()
        record.withLock { $0.revokedTokens.append(token) }
        try tryRevoked(token)
    }

    @discardableResult
    func tryRevoked(_ token: String) throws -> HTTPResponse {
        let answer = try call("readUser", [:], headers: ["Authorization": "Bearer \(token)"])
        if answer.status == 200 { record.withLock { _ = $0.returnedTokens.insert(token) } }
        return answer
    }

    @discardableResult
    func send(_ finish: Ledger.Finish) throws -> HTTPResponse {
        let answer = try call(finish.operation, finish.body, headers: ["User-Agent": finish.label])
        if answer.status == 200 { record.withLock { $0.acceptances[finish.label, default: 0] += 1 } }
        return answer
    }

    private func ask(_ operation: String, _ body: JSON = [:], token: String? = nil) throws -> JSON {
        let answer = try call(operation, body, headers: ["Authorization": token.map { "Bearer \($0)" } ?? ""])
        guard answer.status == 200 else { throw failure(operation, answer) }
        return answer.json
    }

    private func failure(_ operation: String, _ answer: HTTPResponse) -> any Error {
        answer.status >= 500 ? Interrupted() : HarnessError("\(operation) answered \(answer)")
    }

    private func call(_ operation: String, _ body: JSON, headers: [String: String]) throws -> HTTPResponse {
        let start = ContinuousClock.now
        let answer = try App(stacks[Int.random(in: stacks.indices)], .token).call(operation, body, headers: headers)
        let elapsed = ContinuousClock.now - start
        record.withLock { ledger in
            ledger.requests += 1
            ledger.slowestAnswer = max(ledger.slowestAnswer, elapsed)
            if answer.asksToRetry {
                ledger.unavailable[answer.verdict, default: 0] += 1
            } else if answer.status >= 500 {
                ledger.surprises.append("\(operation) answered \(answer)")
            }
        }
        return answer
    }
}

extension HTTPResponse {
    /// The only answers that a fault excuses: the pool's 503, or nginx's 502, with a code and `Retry-After`.
    package var asksToRetry: Bool { [502, 503].contains(status) && code != nil && header("Retry-After") != nil }
}
