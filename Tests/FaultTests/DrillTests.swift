import Faults
import Harness
import Testing

/// The short version of scripts/lib/faults, and proof that each of its checks can fail.
struct DrillTests {
    @Test func oneFaultOfEachKindLosesNothing() throws {
        let drill = try Drill()
        try drill.run(faults: Drill.Fault.allCases.count)
        #expect(try drill.runBlockages(seconds: 1).map(\.report.failures) == [0, 0, 0])
        #expect(try drill.traffic.audit() == .clean)
        let ledger = drill.traffic.ledger
        #expect(!ledger.accounts.isEmpty && !ledger.revokedTokens.isEmpty && !ledger.unavailable.isEmpty)
    }

    private func audit(preparing preparation: String = "DO 0", spoiling damage: String = "DO 0") throws -> Audit {
        let stack = try Stack()
        try stack.sql(preparation)
        let traffic = Traffic(on: [stack])
        try traffic.during(clients: 2) { try traffic.awaitSignIns(4) }
        try stack.sql(damage)
        return try traffic.audit()
    }

    @Test func noticesALostAccount() throws {
        #expect(try audit(spoiling: "DELETE FROM usercredential LIMIT 1").lostAccounts == 1)
    }

    @Test func noticesAChallengeThatWorksAgain() throws {
        #expect(
            try audit(spoiling: "DELETE FROM userauthchallenge WHERE state = 'spent' LIMIT 1").reusedChallenges == 1)
    }

    @Test func noticesASecondUseThatNoClientWasToldOf() throws {
        let repeated = """
            INSERT INTO event (at, action, anonymous, user_agent)
            SELECT at, action, anonymous, user_agent FROM event WHERE refusal IS NULL AND user_agent = 'finish-0'
            """
        #expect(try audit(spoiling: repeated).reusedChallenges == 1)
    }

    @Test func noticesARevokedSessionThatReturns() throws {
        let keepCopies = """
            CREATE TABLE ended SELECT * FROM usersession;
            CREATE TRIGGER ended BEFORE DELETE ON usersession FOR EACH ROW
                INSERT INTO ended SELECT * FROM usersession WHERE id = OLD.id;
            """
        let audit = try audit(preparing: keepCopies, spoiling: "INSERT INTO usersession SELECT * FROM ended LIMIT 1")
        #expect(audit.returnedSessions == 1)
    }

    @Test func noticesAnAnswerThatNoFaultExcuses() throws {
        let failLogout = "CREATE TRIGGER fails BEFORE DELETE ON usersession FOR EACH ROW SIGNAL SQLSTATE '45000'"
        #expect(try audit(preparing: failLogout).surprises.first?.hasPrefix("logout answered 500") == true)
    }
}
