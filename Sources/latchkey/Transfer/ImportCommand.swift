import Accounts
import Addresses
import LatchkeyServer
import LatchkeyWire
import MariaDB
import Posix
import Settings
import Transfer

enum ImportCommand: Command {
    private static let phpDemo: Option = Option(
        "php-demo", value: "DATABASE_URL", help: "Read the tables of a PassKeysDemo server instead of a file")
    private static let whole: Option = Option("whole", help: "Fail if FILE has fewer lines than its export had")
    private static let from: Option = Option(
        "from", value: "SOURCE", help: "Whose JSON FILE holds: latchkey (the default), hanko or pocket-id")
    private static let credentialIDs: Option = Option(
        "credential-ids", value: "SPELLING", help: "How FILE spells credential ids: base64, or hex (UUIDs too)")
    private static let update: Option = Option(
        "update", help: "Correct the user handles of passkeys that are already here")
    private static let emailsVerified: Option = Option(
        "emails-verified", help: "Count an email as verified where FILE does not say")

    static let name: String = "import"
    static let summary: String = "Add accounts from an export, or from another passkey server"
    static let operands: String = "FILE"
    static let options: [Option] = [.dryRun, whole, from, credentialIDs, update, emailsVerified, .app, phpDemo]
    static let details: String = """
        FILE holds JSON Lines as export writes them, or a JSON array; - is standard input. An account that is already
        there is skipped, and none is ever overwritten. Each bad entry is named and the others are imported; the exit
        status is then 1.
        """

    static func run(_ arguments: Arguments) throws {
        let source = try Source(arguments)
        var options = Importer.Options()
        options.isDryRun = arguments.has(.dryRun)
        options.correctsHandles = arguments.has(update)
        options.trustsEmails = arguments.has(emailsVerified)
        options.app = arguments.value(.app)
        options.credentialIDs = try arguments.choice(credentialIDs)
        let (settings, progress) = (try arguments.settings(), Progress())
        defer { progress.clear() }
        var importer = try Importer(try settings.commandWork(), options: options) { place, message in
            progress.clear()
            Console.note("\(place): \(message)".printable)
        }
        let advance = { (tally: Importer.Tally) in progress.show("Read \(tally.entries), refused \(tally.refused)") }
        var remarks: [String] = []
        var unreadable: InvalidValue?
        switch source {
        case .file(let file, let format):
            do {
                try importer.add(file, from: format, afterEach: advance)
            } catch let problem as InvalidValue {
                unreadable = problem
            }
        case .phpDemo(let address):
            let database = Database(Cluster(address), timeouts: .command)
            let unusable = try importer.add(phpDemo: database, afterEachPage: advance)
            if unusable > 0 { remarks.append("Profiles left behind because they have no passkey: \(unusable).") }
            remarks.append(
                "Old tokens are not carried over, so everyone signs in again. The unchanged app needs "
                    + "LATCHKEY_LIST_CREDENTIALS=true, which is \(settings.listCredentials ? "set" : "not set").")
        }
        try importer.flush()
        progress.clear()
        if let unreadable { Console.note(unreadable.description) }
        if unreadable == nil || importer.tally.entries > 0 { try conclude(importer.tally, remarks: remarks, arguments) }
        if unreadable != nil { throw ExitStatus.failed }
    }

    private static func conclude(_ tally: Importer.Tally, remarks: [String], _ arguments: Arguments) throws {
        let done = arguments.has(.dryRun) ? "Dry run: would import" : "Imported"
        let counts = "\(done) \(tally.imported), skipped \(tally.identical) identical, refused \(tally.refused)."
        let corrected =
            arguments.has(update)
            ? [
                "Accounts whose user handles \(arguments.has(.dryRun) ? "would be" : "were") corrected: \(tally.corrected)."
            ] : []
        try Console.print(([counts] + corrected + remarks).joined(separator: "\n"))
        if tally.entries == 0 { Console.note("The input is empty.") }
        if let exported = tally.exportedLines, tally.entries < exported {
            Console.note("The export had \(exported) lines, and only \(tally.entries) are here. Was it cut short?")
        }
        if arguments.has(whole), tally.entries < tally.exportedLines ?? .max {
            throw Failure("The input is not a whole export.")
        }
        guard tally.refused == 0 else { throw ExitStatus.failed }
    }

    private enum Source {
        case file(InputFile, ImportSource)
        case phpDemo(DatabaseAddress)

        init(_ arguments: Arguments) throws {
            guard let url = arguments.value(ImportCommand.phpDemo) else {
                let path = try arguments.onlyOperand("FILE, or - for standard input")
                self = .file(try InputFile(path: path), try arguments.choice(from) ?? .latchkey)
                return
            }
            guard arguments.operands.isEmpty, !arguments.has(whole), !arguments.has(from) else {
                throw UsageError("--php-demo takes no FILE, --whole or --from.")
            }
            do {
                self = .phpDemo(try DatabaseAddress(url: url))
            } catch {
                throw UsageError("--php-demo: \(error)")
            }
        }
    }
}
