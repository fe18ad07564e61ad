import Faults
import Foundation

/// What scripts/lib/faults runs.
@main
enum FaultDrill {
    private static let usage: String = """
        usage: scripts/lib/faults [--faults N] [--lose-commits]

        Runs sign-ups, sign-ins, replays and revocations against a private nginx, pool and MariaDB while it breaks
        them. Then it blocks writes in three ways while other people pass the gate. Exits 1 if one of those was turned
        away, or if anything acknowledged was lost or undone.

          --faults N       How many faults (default 25)
          --lose-commits   Let MariaDB acknowledge commits that it has not written, to see the checks fail
        """

    static func main() {
        var (words, count, options) = (CommandLine.arguments.dropFirst(), 25, [String]())
        while let word = words.popFirst() {
            if word == "--help" { return print(usage) }
            if word == "--lose-commits" {
                options = ["--innodb-flush-log-at-trx-commit=0"]
            } else if word == "--faults", let number = words.popFirst().flatMap({ Int($0) }), (1...500).contains(number)
            {
                count = number
            } else {
                quit(usage, status: 2)
            }
        }
        do {
            guard try run(faults: count, serverOptions: options) else { quit("FAILED", status: 1) }
        } catch {
            quit("The drill could not go on: \(error)", status: 1)
        }
    }

    private static func run(faults count: Int, serverOptions: [String]) throws -> Bool {
        let drill = try Drill(serverOptions: serverOptions)
        printRow("fault", ["first refusal", "later refusals", "resumed after"])
        try drill.run(faults: count) { fault, timing in
            printRow(fault.rawValue, [timing.firstRefusal, timing.laterRefusal, timing.resumption].map(milliseconds))
        }
        print()
        printRow("writes blocked by", ["gate checks", "failed", "p99"])
        let blockages = try drill.runBlockages(seconds: 5)
        for (blockage, report) in blockages {
            printRow(blockage.rawValue, ["\(report.checks)", "\(report.failures)", milliseconds(report.p99)])
        }
        let ledger = drill.traffic.ledger
        let refusals = ledger.unavailable.sorted(by: <).map { "\($1) × \($0)" }.joined(separator: ", ")
        print(
            "\n\(count + blockages.count) faults, \(ledger.requests) requests (\(refusals)), slowest \(milliseconds(ledger.slowestAnswer))"
        )

        let audit = try drill.traffic.audit()
        print("\(audit.lostAccounts) of \(ledger.accounts.count) acknowledged accounts could not sign in")
        print("\(audit.reusedChallenges) of \(ledger.finishes.count) challenges worked twice")
        print("\(audit.returnedSessions) of \(ledger.revokedTokens.count) revoked sessions returned")
        print("\(audit.surprises.count) answers that no fault excuses")
        for surprise in audit.surprises.prefix(10) { print("  \(surprise)") }
        return audit == .clean && blockages.allSatisfy { $0.report.failures == 0 }
    }

    private static func milliseconds(_ duration: Duration?) -> String {
        duration.map { "\(Int(($0 / .milliseconds(1)).rounded(.up))) ms" } ?? "-"
    }

    private static func printRow(_ name: String, _ cells: [String]) {
        let padded = cells.map { String(repeating: " ", count: max(1, 16 - $0.count)) + $0 }
        print(name.padding(toLength: 44, withPad: " ", startingAt: 0) + padded.joined())
        fflush(nil)
    }

    private static func quit(_ message: String, status: Int32) -> Never {
        fflush(nil)
        FileHandle.standardError.write(Data((message + "\n").utf8))
        exit(status)
    }
}
