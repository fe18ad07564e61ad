import MariaDB
import PasskeyVerifier

/// An assertion that passed every check, and what has to be written for it to count.
struct Assertion: Sendable {
    let ceremony: Ceremony
    let passkey: SigningPasskey
    let verified: VerifiedAuthentication
    let event: Event

    /// Spends the challenges, updates the passkeys and records the events, inside the caller's transaction. If any one
    /// assertion has been overtaken since it was checked, this throws, and the caller must roll back all.
    static func write(_ assertions: [Assertion], to database: Database) throws {
        try spendChallenges(of: assertions, in: database)
        try updatePasskeys(of: assertions, in: database)
        try database.execute(Event.insert(assertions.flatMap(\.events)))
    }

    /// An issued challenge is spent by deleting its row, and a sealed one by inserting it.
    private static func spendChallenges(of assertions: [Assertion], in database: Database) throws {
        var markers: [SQL] = []
        for assertion in assertions {
            let (ceremony, owner) = (assertion.ceremony, assertion.passkey.owner.id)
            if ceremony.purpose == .signInAnyone {
                markers.append("(\(owner), \(ceremony.challenge), \(ceremony.id), \(ceremony.expiresAt), 'spent')")
            } else {
                let result = try database.execute(
                    "DELETE FROM userauthchallenge WHERE state = 'issued' AND \(ceremony.rowKey) AND user_id = \(owner)"
                )
                guard result.matchedRows == 1 else { throw Refusal.challengeUsed }
            }
        }
        guard !markers.isEmpty else { return }
        do {
            try database.execute(
                "INSERT INTO userauthchallenge (user_id, challenge, id, expires_at, state) VALUES \(list: markers)")
        } catch let error as DatabaseError {
            if case .duplicate = error.kind { throw Refusal.challengeUsed }
            throw error.kind == .missingParent ? Refusal.passkeyChanged : error
        }
    }

    /// Each row really changes, so that on Galera too a sign-in conflicts with the removal of its passkey.
    private static func updatePasskeys(of assertions: [Assertion], in database: Database) throws {
        var plainUses: Set<Int> = []
        for assertion in assertions {
            if assertion.changesRecord || !plainUses.insert(assertion.passkey.id).inserted {
                guard try database.execute(assertion.recordUpdate).matchedRows == 1 else {
                    throw Refusal.passkeyChanged
                }
            }
        }
        guard !plainUses.isEmpty, let time = assertions.last?.event.at else { return }
        let result = try database.execute(
            "UPDATE usercredential SET last_used_at = \(time), use_count = use_count + 1 WHERE id IN (\(list: plainUses))"
        )
        guard result.matchedRows == plainUses.count else { throw Refusal.passkeyChanged }
    }

    /// Most passkeys do not count, and so leave their record as it was.
    private var changesRecord: Bool {
        verified.signCount != 0 || passkey.backupEligible != verified.backupEligible
            || passkey.backedUp != verified.backedUp
    }

    /// The counter rule is applied again here, since another sign-in may have committed after the row was read.
    private var recordUpdate: SQL {
        let count = verified.signCount
        return """
            UPDATE usercredential SET last_used_at = \(event.at), use_count = use_count + 1,
                sign_count = GREATEST(sign_count, \(count)), backup_eligible = \(verified.backupEligible),
                backed_up = \(verified.backedUp)
            WHERE id = \(passkey.id)
                AND (IFNULL(backup_eligible, \(verified.backupEligible)) OR sign_count < \(count) OR sign_count = 0)
            """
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
