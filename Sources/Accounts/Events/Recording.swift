import MariaDB
import PasskeyVerifier

extension Accounts {
    func record(_ events: [Event]) throws {
        try database.execute(Event.insert(events))
    }

    /// Runs `body`, which fills in the event as it learns who is asking. If it refuses, the refusal is recorded.
    func attempt<Result>(
        _ action: Event.Action, by client: Client, _ body: (inout Event) throws -> Result
    ) throws -> Result {
        var event = Event(action, at: now, by: client)
        do {
            return try body(&event)
        } catch {
            guard let refusal = error as? Refusal ?? (error as? VerificationError).map(Refusal.verification)
            else { throw error }
            event.refusal = refusal
            if !refusal.isMalformed { try recordRefusal(event) }
            throw refusal
        }
    }

    /// Anonymous refusals displace only each other, and only those about the same account.
    func recordRefusal(_ event: Event) throws {
        do {
            try record([event])
            guard event.isAnonymous else { return }
            let kept = event.userID == nil ? Limits.anonymousEventsWithoutAccount : Limits.anonymousEventsPerAccount
            let surplus: [Int] = try database.column(
                """
                SELECT id FROM event FORCE INDEX (subject) WHERE user_id <=> \(event.userID) AND anonymous = TRUE
                ORDER BY id DESC LIMIT 16 OFFSET \(kept)
                """)
            if !surplus.isEmpty { try database.execute("DELETE FROM event WHERE id IN (\(list: surplus))") }
        } catch let error as DatabaseError where error.kind == .missingParent {
            // The account was deleted meanwhile, and nothing more may be recorded about it.
        }
    }
}
