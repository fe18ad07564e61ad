import Accounts
import LatchkeyWire
import MariaDB

enum ImportVerdict {
    case imported
    /// `leaving` names the members that differ and stay as they are.
    case corrected(HandleCorrection, leaving: [String])
    case identical
    case refused(String)
}

/// Takes the entries of an import one by one, and stores the good ones, many to a transaction.
package struct Importer {
    package struct Options: Sendable {
        package var isDryRun: Bool = false
        package var correctsHandles: Bool = false
        /// Whether an address counts as verified where its line does not say.
        package var trustsEmails: Bool = false
        package var credentialIDs: IDSpelling?
        /// The site for the accounts, by its name or client id.
        package var app: String?

        package init() {}
    }

    package struct Tally: Sendable {
        package fileprivate(set) var entries: Int = 0
        package fileprivate(set) var imported: Int = 0
        package fileprivate(set) var identical: Int = 0
        package fileprivate(set) var corrected: Int = 0
        package fileprivate(set) var refused: Int = 0
        /// How many lines the export had, if the input begins as one does.
        package fileprivate(set) var exportedLines: Int?
    }

    private struct Entry {
        let place: String
        let content: Result<Candidate, InvalidValue>
        var replacedID: String?
    }

    /// Counted in passkeys, which is what makes an entry large.
    private static let batchSize: Int = 1024
    private static let remarkLimit: Int = 20

    package private(set) var tally: Tally = Tally()
    private let options: Options
    private let database: Database
    private let policy: Policy
    private let sites: SiteChoice
    private let destination: any ImportDestination
    private let tell: (_ place: String, _ message: String) -> Void
    private var batch: [Entry] = []
    private var batchWeight: Int = 0
    private var remarks: Set<String> = []

    /// `tell` hears of each refusal, and of anything else that was not taken as it was given.
    package init(_ work: Work, options: Options, tell: @escaping (_ place: String, _ message: String) -> Void)
        throws
    {
        database = work.database
        policy = work.site.policy
        sites = try SiteChoice(app: options.app, in: work)
        let real = DatabaseDestination(work: work)
        destination = options.isDryRun ? try DryRunDestination(over: real) : real
        self.options = options
        self.tell = tell
    }

    /// `json` may add remarks that hold for many entries. Each is told once.
    mutating func add(at place: String, _ json: (_ remarks: inout [String]) throws(InvalidValue) -> JSON) throws {
        var new: [String] = []
        tally.entries += 1
        do {
            var line = try TransferLine(
                try json(&new), ids: options.credentialIDs, trustingEmails: options.trustsEmails)
            if let count = line.exportedLines { tally.exportedLines = (tally.exportedLines ?? 0) + count }
            if let retired = line.retired { try retire(retired, at: place) }
            if let record = try line.readAccount(choosing: sites) {
                batch.append(Entry(place: place, content: .success(Candidate(record)), replacedID: line.replacedID))
                batchWeight += max(1, record.passkeys.count)
            }
            if line.ignoresEmail { new.append("An email that is not an address is ignored, here and throughout.") }
        } catch let problem as InvalidValue {
            batch.append(Entry(place: place, content: .failure(problem)))
            batchWeight += 1
        }
        for remark in new where remarks.count < Self.remarkLimit && remarks.insert(remark).inserted {
            tell(place, remark)
        }
        if batchWeight >= Self.batchSize { try flush() }
    }

    /// Stores what is waiting. Call it after the last entry.
    package mutating func flush() throws {
        var verdicts = try settle(batch.compactMap { try? $0.content.get() })[...]
        for entry in batch {
            switch entry.content {
            case .failure(let problem): refuse(entry.place, problem.description)
            case .success(let candidate):
                switch verdicts.removeFirst() {
                case .identical: tally.identical += 1
                case .refused(let reason): refuse(entry.place, reason)
                case .corrected(let correction, let differing):
                    tally.corrected += 1
                    let rest =
                        differing.isEmpty
                        ? "" : " It also differs in \(differing.joined(separator: ", ")), which is left as it is."
                    tell(
                        entry.place,
                        "User handles corrected in the account \(correction.account): \(correction.changedCount).\(rest)"
                    )
                case .imported:
                    tally.imported += 1
                    remark(on: candidate.record, entry)
                }
            }
        }
        (batch, batchWeight) = ([], 0)
    }

    private func remark(on record: AccountRecord, _ entry: Entry) {
        let id = record.account.id
        if let old = entry.replacedID { tell(entry.place, "The id \"\(old)\" does not fit, and becomes \(id).") }
        if let role = policy.role(of: record.account, in: record.groups) {
            tell(entry.place, "The account \(id) gets the role \(role.rawValue), through its groups.")
        }
    }

    /// The unique keys have the last word. If one objects, as when someone signs up meanwhile, the batch is halved
    /// until the objection is about one account.
    private func settle(_ candidates: [Candidate]) throws -> [ImportVerdict] {
        guard !candidates.isEmpty else { return [] }
        do {
            return try database.transaction {
                var existing = try destination.existingAccounts(facing: candidates)
                let verdicts = candidates.map { existing.admit($0, correctingHandles: options.correctsHandles) }
                try destination.store(
                    zip(candidates, verdicts).compactMap { if case .imported = $1 { $0 } else { nil } })
                for case .corrected(let correction, _) in verdicts { try destination.store(correction) }
                return verdicts
            }
        } catch let error as DatabaseError {
            guard case .duplicate(let key) = error.kind else { throw error }
            guard candidates.count > 1 else {
                return [
                    .refused("The database takes its \(key == "PRIMARY" ? "id" : key) for that of another account.")
                ]
            }
            let half = candidates.count / 2
            return try settle(Array(candidates[..<half])) + settle(Array(candidates[half...]))
        }
    }

    /// An account that was deleted there and lives on here is the operator's to settle: an import deletes nothing.
    private mutating func retire(_ ids: consuming RetiredIDs, at place: String) throws {
        try flush()
        let alive = try destination.accounts(hashedAs: ids.users)
        for id in alive {
            refuse(place, "It retires the id \(id), whose account exists here. Delete that with latchkey users delete.")
        }
        let kept = Set(alive.map(\.retiredHash))
        ids.users.removeAll(where: kept.contains)
        try destination.store(ids)
    }

    private mutating func refuse(_ place: String, _ reason: String) {
        tally.refused += 1
        tell(place, reason)
    }
}
