import Accounts
import EmbeddedFiles
import LatchkeyServer
import MariaDB
import Schema
import Settings

enum MigrateCommand: Command {
    private static let printRole: Option = Option("print-role", help: "Only print the SQL that makes a read-only role")
    private static let newRPID: Option = Option(
        "accept-rp-id", help: "Accept a changed RP ID. Passkeys made for the old one stop working")

    static let name: String = "migrate"
    static let summary: String = "Bring the database's schema up to date"
    static let options: [Option] = [.dryRun, printRole, newRPID]
    static let details: String = """
        A database that holds the original four tables is adopted with its accounts; stop the old server first.
        Conflicts are listed before anything changes. An interrupted run is finished by running it again.
        """

    static func run(_ arguments: Arguments) throws {
        guard !arguments.has(printRole) else {
            return try Console.write(EmbeddedFiles.bytes("sql/read_only_role.sql") ?? [])
        }
        // Migrating alone would leave a release in service that cannot start again.
        guard !arguments.isAmidUpgrade || arguments.has(.dryRun) else { return try UpgradeCommand.run(arguments) }
        let settings = try arguments.settings()
        guard !arguments.has(.dryRun) else { return try showPlan(for: Schema(settings.administrativeDatabase())) }
        try migrate(settings: settings)
        try Console.print("The schema is at version \(Schema.currentVersion).")
        if arguments.has(newRPID) { try acceptRPID(of: settings) }
    }

    private static func acceptRPID(of settings: Settings) throws {
        let work = try settings.commandWork()
        let record = RelyingPartyRecord(in: work.database)
        guard let old = try record.conflict(with: settings.rpID) else { return }
        try work.database.transaction {
            try record.replace(with: settings.rpID)
            try work.audit.record(.changeRPID, about: nil, detail: "\(old) became \(settings.rpID)")
        }
        try Console.print("The RP ID is now \(settings.rpID). Any passkeys made for \(old) are kept, and do not work.")
    }

    static func migrate(settings: Settings) throws {
        let adopted = try Schema(settings.administrativeDatabase()).migrate { Console.note("Applying \($0.name)") }
        if let adopted { try Console.print("Adopted the existing tables:\n" + adopted.summary) }
    }

    private static func showPlan(for schema: Schema) throws {
        let (pending, adoption) = (try schema.pending(), try schema.adoptionPlan())
        try schema.requireFreeNames()
        for migration in pending { try Console.print("Would apply \(migration.name)") }
        if let adoption { try Console.print("Would adopt the existing tables:\n" + adoption.summary) }
        try Console.print(
            "The schema is at version \(try schema.version()) of \(Schema.currentVersion). Nothing was changed.")
    }
}

extension Option {
    static let dryRun: Option = Option("dry-run", help: "Say what would be done, and change nothing")
}

extension AdoptionPlan {
    fileprivate var summary: String {
        """
          Accounts kept: \(accounts)
          Passkeys kept: \(passkeys)
          Credential ids re-encoded as base64url: \(reencodedIDs)
          Keys trimmed of trailing bytes: \(trimmedKeys)
          Usernames rid of invisible characters or outer spaces: \(tidiedNames)
          Abandoned sign-ups removed, freeing their names: \(abandonedSignUps)
          Stale challenges dropped: \(staleChallenges)
        """
    }
}
