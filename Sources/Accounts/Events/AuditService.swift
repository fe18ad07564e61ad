import FoundationEssentials
import MariaDB
import PasskeyVerifier

/// Writes the audit trail.
package struct AuditService: Service {
    package let work: Work

    /// An event of this moment and this caller, not yet stored.
    package func event(_ action: Event.Action, about id: UserID? = nil, detail: String? = nil) -> Event {
        var event = Event(action, at: now, by: work.caller)
        event.userID = id
        event.detail = detail
        return event
    }

    /// Stores that something was done. Call it inside the transaction that does it.
    package func record(_ action: Event.Action, about id: UserID?, detail: String? = nil, app: String? = nil) throws {
        var event = event(action, about: id, detail: detail)
        event.appID = app
        try database.events.insert([event])
    }

    /// Runs `body`, which fills in the event as it learns who is asking. If it refuses, the refusal is recorded.
    ///
    /// In a batch that write is refused, so the request starts again alone, and gets its one event there.
    package func attempt<Result>(_ action: Event.Action, _ body: (inout Event) throws -> Result) throws -> Result {
        var event = event(action)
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

    /// Records that someone tried to administer and may not, since that may be the first sign of a stolen key or session.
    /// An actor who does nothing else adds only so many an hour, and the first are the ones that stay.
    package func recordRefusal(
        _ refusal: Refusal, of operation: String, by actor: EventActor, about id: UserID?, isChange: Bool
    ) throws {
        var event = event(.administer, about: id, detail: "\(operation): \(refusal)")
        event.actor = actor
        event.refusal = refusal
        event.isProven = true
        let write: Bookkeeper.Note = { [event] database in
            let limit = Limits.refusedAdminCallsPerHour
            guard try !database.events.areAllRefusals(latest: limit, by: actor, after: event.at - 3600) else { return }
            do {
                try database.events.insert([event])
            } catch let error as DatabaseError where error.kind == .missingParent {
                // The account was deleted meanwhile.
            }
        }
        // Reading never depends on writing.
        guard isChange else { return work.site.bookkeeper.note(about: "refusal of \(actor.label)", write) }
        try write(database)
    }

    /// Anyone can cause an anonymous refusal, so only the newest are kept. They are counted for each account apart, so
    /// that a flood aimed at one account cannot push out the record of another.
    package func recordRefusal(_ event: Event) throws {
        do {
            try database.events.insert([event])
            guard event.isAnonymous else { return }
            let kept = event.userID == nil ? Limits.anonymousEventsWithoutAccount : Limits.anonymousEventsPerAccount
            try database.events.trimAnonymous(about: event.userID, keeping: kept)
        } catch let error as DatabaseError where error.kind == .missingParent {
            // The account was deleted meanwhile, and nothing more may be recorded about it.
        }
    }
}
