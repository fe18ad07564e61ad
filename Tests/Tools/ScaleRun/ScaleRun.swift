import Foundation
import Harness
import LatchkeyWire
import Posix

/// What `scripts/test scale` runs: each release's large database migrates whole, and then every list is quick.
@main
struct ScaleRun {
    private let size: LargeDatabase
    private let site: ReleasedSite
    /// The account with a long history.
    private let veteran: App
    private var stack: Stack { site.stack }

    static func main() {
        let words = CommandLine.arguments.dropFirst()
        guard PastRelease.areBuilt, words.count <= 1, let accounts = Int(words.first ?? "30000"),
            (3000...10_000_000).contains(accounts)
        else { quit("usage: scripts/test scale [ACCOUNTS]    From 3000 to 10000000; 30000 by default", status: 2) }
        do {
            let results = try PastRelease.allCases.map { try ScaleRun($0, accounts: accounts).run() }
            if results.contains(false) { quit("FAILED", status: 1) }
        } catch {
            quit("The run could not go on: \(error)", status: 1)
        }
    }

    private init(_ release: PastRelease, accounts: Int) throws {
        size = LargeDatabase(accounts: accounts)
        // Nothing here needs to outlive a crash.
        let server = try DatabaseServer(options: [
            "--innodb-buffer-pool-size=2G", "--innodb-log-file-size=1G", "--innodb-doublewrite=0",
            "--innodb-flush-log-at-trx-commit=0",
        ])
        site = try ReleasedSite(release, database: try server.makeDatabase())
        veteran = App(site.stack, .token)
    }

    private func run() throws -> Bool {
        try veteran.signUp("veteran")
        let veteranID = try veteran.userID() ?? ""
        guard try migratesWhole(longHistoryOwner: veteranID) else { return false }
        try stack.startPool()
        let listsAreQuick = try ListTimes(stack: stack, veteran: veteranID).run()
        let exportStreams = try exportsInConstantMemory()
        try timeTheManualsQueries()
        guard try deletesLongHistory(of: veteranID), listsAreQuick, exportStreams else { return false }
        stack.stopPool()
        return try site.release != .last || RevocationTimes(on: stack.database).run()
    }

    private func migratesWhole(longHistoryOwner: String) throws -> Bool {
        let (database, isLast) = (stack.database, site.release == .last)
        site.stopPool()
        let filling = try milliseconds {
            try size.fill(database, longHistoryOwner: longHistoryOwner)
            if isLast { try size.addLaterColumns(to: database) }
        }
        say(
            "\nRelease \(site.release.rawValue): \(size.accounts) accounts, \(size.events) events, made in \(filling) ms"
        )
        let before = try size.fingerprint(of: database, withLaterColumns: isLast)
        let migrating = try milliseconds(site.upgrade)
        let isWhole = try size.fingerprint(of: database, withLaterColumns: isLast) == before
        say("latchkey migrate took \(migrating) ms, and \(isWhole ? "kept every row" : "LOST OR CHANGED ROWS").")
        if !isLast { try size.addLaterColumns(to: database) }
        return isWhole
    }

    /// Compares the peak memory of exporting every event with that of exporting a few.
    private func exportsInConstantMemory() throws -> Bool {
        func export(_ options: String) throws -> (rows: Int, kilobytes: Int) {
            let script = "/usr/bin/time -f %M \"$0\" events --config \"$1\" --csv \(options) | wc -l"
            let outcome = try Programs.run(
                ["/bin/sh", "-c", script, Programs.latchkey, stack.configuration], seconds: 3600)
            return (Int(outcome.output.trimmed) ?? 0, Int(outcome.errors.trimmed) ?? .max)
        }
        let few = try export("--limit 5000")
        var all = few
        let time = try milliseconds { all = try export("") }
        say("Exporting \(all.rows) events took \(time) ms and \(all.kilobytes) kB. 5000 took \(few.kilobytes) kB.")
        let stored = try stack.count("event") ?? .max
        return all.rows > stored && all.kilobytes - few.kilobytes < 5000
    }

    /// These have no bound. They are for whoever changes a key or a view.
    private func timeTheManualsQueries() throws {
        let page = try String(contentsOfFile: Programs.checkout + "/docs/reference/queries.md", encoding: .utf8)
        let queries = page.components(separatedBy: "```sql\n").dropFirst().map { $0.components(separatedBy: "```")[0] }
        say("The manual's queries, in ms: \(try queries.map { query in try milliseconds { try stack.sql(query) } })")
    }

    private func deletesLongHistory(of id: String) throws -> Bool {
        // Its passkey check is no longer fresh by now.
        try stack.sql(
            "UPDATE usersession SET checked_at = UTC_TIMESTAMP(3) - INTERVAL 1 SECOND WHERE user_id = '\(id)'")
        let answering = try milliseconds { try veteran.succeed("deleteUser") }
        // A pool sweeps as it starts.
        try stack.restartPool()
        let erasing = try milliseconds {
            while try stack.count("erasure") != 0, !stack.poolLog.contains("Erasing") { sleep(1) }
        }
        say("Deleting an account with \(size.longHistory) events took \(answering) ms, and erasing them \(erasing) ms.")
        return try stack.count("event WHERE user_id = '\(id)'") == 0
    }

    private static func quit(_ message: String, status: Int32) -> Never {
        FileHandle.standardError.write(Data((message + "\n").utf8))
        exit(status)
    }
}

func milliseconds(_ work: () throws -> Void) rethrows -> Int {
    Int(try ContinuousClock().measure(work) / .milliseconds(1))
}

func say(_ line: String) {
    FileHandle.standardOutput.write(Data((line + "\n").utf8))
}
