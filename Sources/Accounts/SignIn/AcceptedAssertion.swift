import MariaDB
import PasskeyVerifier

/// An assertion that passed every check. It counts only once it has been written.
struct AcceptedAssertion: Sendable {
    let ceremony: Ceremony
    let passkey: SigningPasskey
    let verified: VerifiedAuthentication
    var event: Event

    /// Spends the challenges, updates the passkeys, records the events and makes the `further` writes, all or nothing.
    /// This throws a refusal if a challenge was spent or a passkey changed after the check.
    static func write(_ assertions: [AcceptedAssertion], then further: [Write] = [], to database: Database) throws {
        let spending = SignInChallengeStore.spending(assertions.map { ($0.ceremony, $0.passkey.owner.id) })
        let recording = EventStore.recording(assertions.flatMap { $0.events })
        do {
            try database.commit(spending + passkeyUpdates(of: assertions) + recording + further)
        } catch let error as DatabaseError {
            if case .duplicate = error.kind { throw Refusal.challengeUsed }
            throw error.kind == .missingParent ? Refusal.passkeyChanged : error
        }
    }

    /// Every sign-in changes its passkey's row, so that on Galera too it conflicts with the removal of that passkey.
    private static func passkeyUpdates(of assertions: [AcceptedAssertion]) -> [Write] {
        var writes: [Write] = []
        var plainUses: Set<Int> = []
        for assertion in assertions {
            let id = assertion.passkey.id
            if !assertion.changesRecord, plainUses.insert(id).inserted { continue }
            writes.append(PasskeyStore.notingUse(of: id, assertion.verified, at: assertion.event.at))
        }
        guard !plainUses.isEmpty, let time = assertions.last?.event.at else { return writes }
        return writes + [PasskeyStore.notingUse(of: plainUses, at: time)]
    }

    /// Most passkeys have no counter, so most sign-ins can share one UPDATE.
    private var changesRecord: Bool {
        verified.signCount != 0 || passkey.backupEligible != verified.backupEligible
            || passkey.backedUp != verified.backedUp
    }

    private var events: [Event] {
        var events = [event]
        if let eligible = passkey.backupEligible,
            eligible != verified.backupEligible || passkey.backedUp != verified.backedUp
        {
            let flags: (Bool?, Bool?) -> String = { "BE=\($0 == true ? 1 : 0) BS=\($1 == true ? 1 : 0)" }
            let change =
                "\(flags(eligible, passkey.backedUp)) became \(flags(verified.backupEligible, verified.backedUp))"
            events.append(event.noting(.backupFlagsChanged, change))
        }
        if verified.counterRegressed {
            events.append(
                event.noting(.counterDidNotRise, "stored \(passkey.signCount), received \(verified.signCount)"))
        }
        return events
    }
}
