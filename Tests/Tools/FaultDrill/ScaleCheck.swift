import Addresses
import Faults
import Foundation
import Harness
import LatchkeyWire
import Posix
import Settings
import SoftwareAuthenticator

/// Upgrades a large database while the released pool serves it, then counts the rows that each documented query and
/// each operation reads.
struct ScaleCheck {
    /// The account with a long history.
    static let veteranName: String = "veteran"

    private let size: LargeDatabase
    private let releasedProgram: String
    private let stack: Stack
    private let meter: RowMeter

    init(accounts: Int, releasedProgram: String) throws {
        size = LargeDatabase(accounts: accounts)
        self.releasedProgram = releasedProgram
        let server = try DatabaseServer(options: ["--innodb-buffer-pool-size=2G", "--innodb-log-file-size=1G"])
        stack = try Stack([.workers: "16", .challengeSeconds: "3600"], database: try server.makeDatabase())
        meter = RowMeter(stack: stack)
    }

    /// Returns whether everything was within its bounds.
    func run() throws -> Bool {
        let veteran = App(stack, .token)
        let results = [
            try upgrade(signingUp: veteran), try QueryCheck(meter: meter).run(), try operations(),
            try administration(about: veteran), try delete(veteran),
        ]
        return !results.contains(false)
    }

    private func upgrade(signingUp veteran: App) throws -> Bool {
        stack.stopPool()
        try stack.database.server.sql("DROP DATABASE \(stack.database.name); CREATE DATABASE \(stack.database.name)")
        let environment = [
            Key.database.name: stack.database.url, Key.listen.name: stack.settings.listen.description,
            Key.rpID.name: stack.settings.rpID, Key.origins.name: stack.origin, Key.challengeSeconds.name: "3600",
        ]
        let configuration = ["--config", try stack.folder.write("released.env", "")]
        try Programs.run([releasedProgram, "migrate"] + configuration, environment: environment).checked()
        let released = try ChildProcess(
            [releasedProgram, "serve"] + configuration, environment: Programs.environment(environment),
            output: stack.folder.path + "/pool.log")
        _ = try waitUntil(seconds: 60) { try veteran.call("health").status == 200 }
        try veteran.signUp(Self.veteranName)
        let filling = try ContinuousClock().measure {
            try size.fill(stack.database, longHistoryOwner: try veteran.userID() ?? "")
        }
        print("Made \(size.accounts) accounts and \(size.events) events in \(filling.components.seconds) s.")

        let traffic = Traffic(on: [stack])
        let migrating = try traffic.during(clients: 2) {
            try ContinuousClock().measure {
                let command = [Programs.latchkey, "migrate", "--config", stack.configuration]
                try Programs.run(command, seconds: 3600).checked()
            }
        }
        print("latchkey migrate took \(FaultDrill.milliseconds(migrating)). Its files ended at:")
        for row in try stack.sql("SELECT name, TIME(applied_at) FROM schemaversion WHERE version > 5") {
            print("  \(row.joined(separator: "  "))")
        }
        let failed = report(traffic, toPool: "released")
        _ = released.stop()
        // The released version has no managed accounts, but a later one may have left some.
        try stack.sql("UPDATE user SET account_external_id = id WHERE display_name LIKE '%55'")
        try stack.startPool()
        return try awaitCopies() && failed == 0
    }

    /// The first sweep fills in the columns that the migrations left empty.
    private func awaitCopies() throws -> Bool {
        let traffic = Traffic(on: [stack])
        let filling = try traffic.during(clients: 2) {
            try ContinuousClock().measure { try LargeDatabase.awaitCopies(in: stack) }
        }
        let failed = report(traffic, toPool: "new")
        print("Its sweeper had filled in the copied columns after \(filling.components.seconds) s.")
        // A sweep looks again at the sessions of the last 5 seconds before the previous one, and would be counted.
        sleep(6)
        stack.stopPool()
        try stack.startPool()
        // So would the first sweep.
        sleep(5)
        return failed == 0
    }

    /// Returns how many requests failed.
    private func report(_ traffic: Traffic, toPool pool: String) -> Int {
        let ledger = traffic.ledger
        let failed = ledger.unavailable.values.reduce(0, +) + ledger.surprises.count
        print(
            "The \(pool) pool answered \(ledger.requests) requests meanwhile. \(failed) failed \(ledger.unavailable), "
                + "and the slowest took \(FaultDrill.milliseconds(ledger.slowestAnswer)).")
        return failed
    }

    private func operations() throws -> Bool {
        RowMeter.printHeadings("operation")
        let app = App(stack, .token)
        var passkeys: [Passkey] = []
        let ceremonies: KeyValuePairs<String, () throws -> Void> = [
            "createUser": { passkeys.append(try app.signUp("measured")) },
            "login": { try app.succeed("login", try app.assertion(by: passkeys[0])) },
            "login by name": { try app.succeed("login", try app.assertion(by: passkeys[0], username: "measured")) },
            "login, refused": { try App(stack).signIn(with: passkeys[0]) { $0.key = PrivateKey() } },
            "confirm": { try app.succeed("confirm", try app.assertion(by: passkeys[0], operation: "confirm")) },
            "addPasskey": { passkeys.append(try app.register("addPasskey")) },
        ]
        let results = try ceremonies.map { name, ceremony in
            try meter.measure(name) {
                try ceremony()
                return 1
            }
        }
        let id = passkeys[1].base64URLID
        let calls: KeyValuePairs<String, JSON> = [
            "readUser": [:], "verify": [:], "updateUser": ["credo": "x"], "listPasskeys": [:], "listSessions": [:],
            "renamePasskey": ["id": id, "name": "x"], "deletePasskey": ["id": id], "revokeSession": ["id": "others"],
            "createRecoveryCodes": [:], "createLink": [:], "deleteUser": [:],
        ]
        return try meter.measure(calls, as: app) && !results.contains(false)
    }

    private func administration(about veteran: App) throws -> Bool {
        let admin = try caller(withRole: "admin")
        let ada = try stack.value("SELECT id FROM user WHERE username = 'ada'")
        let lists = ListCheck(
            meter: meter, admin: admin, backend: try caller(withRole: "backend"), ordinary: ada,
            veteran: try veteran.userID())
        let listsAreWithinBounds = try lists.run()
        RowMeter.printHeadings("administration")
        let calls: KeyValuePairs<String, JSON> = [
            "adminReadUser": ["userId": ada], "adminUpdateUser": ["userId": ada, "email": "ada@example.test"],
            "adminCreateLink": ["userId": ada], "adminLogout": ["userId": ada], "adminInvite": ["username": "new"],
            "adminListInvitations": [:], "adminDeleteUser": ["userId": ada],
        ]
        return try meter.measure(calls, as: admin) && listsAreWithinBounds
    }

    private func caller(withRole role: String) throws -> App {
        let app = App(stack, .token)
        let key = try stack.latchkey("keys", "add", "scale-\(role)", "--role", role, "--json").checked()
        app.token = try JSON(parsing: Array(key.utf8))["key"]?.string
        return app
    }

    private func delete(_ veteran: App) throws -> Bool {
        let history = "event WHERE user_id = '\(try veteran.userID() ?? "")'"
        let clock = ContinuousClock()
        let answering = try clock.measure { try veteran.succeed("deleteUser") }
        var isErased = false
        let erasing = try clock.measure {
            while !isErased, stack.poolPID != nil, !stack.poolLog.contains("Erasing") {
                sleep(1)
                isErased = try stack.count("erasure") == 0
            }
        }
        print(
            "\nDeleting an account with \(size.longHistory) events answered in \(FaultDrill.milliseconds(answering)). "
                + "The sweeper had erased them \(erasing.components.seconds) s later.")
        return try isErased && stack.count(history) == 0
    }
}
