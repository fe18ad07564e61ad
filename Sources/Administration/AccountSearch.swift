import Accounts
import FoundationEssentials
import LatchkeyWire
import MariaDB

/// Finds the ids of a page of accounts.
///
/// A list is a few sections, each read in the order of one index. Without a query they are the accounts that have a
/// username, and then the rest. With one they are the matches by username, then by email, then by display name,
/// and last by a later word of any name.
struct AccountSearch {
    private struct Section {
        let condition: SQL
        let sortKey: SQL
        /// If not, the account's id breaks ties.
        var isUnique: Bool = true
    }

    /// The last account of a page.
    private struct Position {
        let section: Int
        let sortKey: String
        let id: UserID

        var cursor: String { "\(section).\(Base64.url(Array(sortKey.utf8))).\(Base64.url(id.handle))" }
    }

    /// A group up to this size is read whole. MariaDB might instead look for its members among all accounts.
    private static let smallGroup: Int = 20_000
    /// No key finds the accounts in a state. So each query looks at this many, and a request stops asking after a time.
    private static let accountsPerQuery: Int = 1000
    private static let longestSearch: Duration = .milliseconds(300)
    private static let wordLimit: Int = 5
    /// As `LIKE` spells them.
    private static let wordBoundaries: [String] = [" ", "-", ".", ",", "'", "’", "(", "\\_", "・", "\u{3000}"]

    private let database: Database
    private let tables: SQL
    private let scope: SQL
    private let state: SQL?
    private let sections: [Section]

    init(_ filter: AccountFilter, site: SiteID?, onlyManaged: Bool, at now: Date, in database: Database) throws {
        self.database = database
        let text = try filter.query?.trimmed.nonEmpty?.limited(to: Limits.typedLength, as: "query")
        tables =
            try filter.group.map {
                let isSmall = try database.groups.memberCount(of: $0.text, upTo: Self.smallGroup) < Self.smallGroup
                let join: SQL = isSmall ? "STRAIGHT_JOIN user u FORCE INDEX (PRIMARY)" : "JOIN user u"
                return "usergroup m \(join) ON id = m.user_id AND m.name = \($0.text)"
            } ?? "user u"
        let isManaged: SQL = onlyManaged ? "account_external_id IS NOT NULL" : "TRUE"
        scope = "site_id = \(site.column) AND \(isManaged) AND \(filter.admission)"
        state = filter.state?.condition(at: now)
        sections = Self.sections(matching: text, byLabel: site != nil)
    }

    func page(_ paging: Paging) throws -> Page<UserID> {
        let deadline = ContinuousClock.now + Self.longestSearch
        var start = try paging.after.map(position)
        var number = start?.section ?? 0
        var found: [Position] = []
        while number < sections.count, found.count <= paging.limit {
            let wanted = paging.limit + 1 - found.count
            let batch = try read(section: number, after: start, limit: state == nil ? wanted : Self.accountsPerQuery)
            found += try keepingState(batch)
            start = batch.count == Self.accountsPerQuery ? batch.last : nil
            guard let start else {
                number += 1
                continue
            }
            if found.count <= paging.limit, .now > deadline { return Page(items: found.map(\.id), next: start.cursor) }
        }
        return Page(found, limit: paging.limit, cursor: \.cursor).map(\.id)
    }

    private func keepingState(_ batch: [Position]) throws -> [Position] {
        guard let state, !batch.isEmpty else { return batch }
        let kept: [UserID] = try database.column(
            """
            SELECT u.id FROM user u
            WHERE u.id IN (\(set: batch.map(\.id))) AND \(state)
            """)
        let ids = Set(kept)
        return batch.filter { ids.contains($0.id) }
    }

    private static func sections(matching query: String?, byLabel: Bool) -> [Section] {
        // A site's accounts have no keys for their names, which need not be unique.
        let (name, email): (SQL, SQL) = byLabel ? ("username", "account_email") : ("username_key", "email_key")
        guard let query else {
            return [
                Section(condition: "\(name) IS NOT NULL", sortKey: name, isUnique: !byLabel),
                Section(condition: "\(name) IS NULL", sortKey: "id"),
            ]
        }
        let key = prefixPattern(byLabel ? query : Username.key(of: query))
        let (byName, byEmail): (SQL, SQL) = ("\(name) LIKE \(key)", "\(email) LIKE \(key)")
        let byDisplayName: SQL = "display_name LIKE \(prefixPattern(query))"
        return [
            Section(condition: byName, sortKey: name, isUnique: !byLabel),
            Section(condition: "\(byEmail) AND (\(byName)) IS NOT TRUE", sortKey: email, isUnique: !byLabel),
            Section(
                condition: "\(byDisplayName) AND (\(byName) OR \(byEmail)) IS NOT TRUE",
                sortKey: "display_name", isUnique: false),
            Section(
                condition: "\(hasWords(of: query)) AND (\(byName) OR \(byEmail) OR \(byDisplayName)) IS NOT TRUE",
                sortKey: "id"),
        ]
    }

    /// Whether each of the query's words begins a word of one of the account's names.
    private static func hasWords(of query: String) -> SQL {
        let names: SQL = "CONCAT_WS(' ', '', display_name, username, account_given_name, account_family_name)"
        let words = query.split(whereSeparator: \.isWhitespace).prefix(wordLimit).map { prefixPattern(String($0)) }
        return words.reduce("TRUE") { (condition: SQL, word: String) -> SQL in
            let starts = wordBoundaries.map { (boundary: String) -> SQL in "\(names) LIKE \("%" + boundary + word)" }
            // The first test is only there because it is quicker.
            return "\(condition) AND \(names) LIKE \("%" + word) AND \(anyOf: starts)"
        }
    }

    private static func prefixPattern(_ text: String) -> String {
        text.unicodeScalars.map { "\\%_".unicodeScalars.contains($0) ? "\\\($0)" : String($0) }.joined() + "%"
    }

    private func read(section number: Int, after start: Position?, limit: Int) throws -> [Position] {
        let section = sections[number]
        let key = section.sortKey
        let rest: SQL =
            switch start {
            case nil: "TRUE"
            case let start? where section.isUnique: "\(key) > \(start.sortKey)"
            case let start?: "(\(key) > \(start.sortKey) OR (\(key) = \(start.sortKey) AND id > \(start.id)))"
            }
        let order: SQL = section.isUnique ? key : "\(key), id"
        return try database.rows(
            """
            SELECT \(key), id FROM \(tables)
            WHERE \(scope) AND \(section.condition) AND \(rest) ORDER BY \(order) LIMIT \(limit)
            """
        ) { Position(section: number, sortKey: try $0.next(), id: try $0.next()) }
    }

    private func position(_ cursor: String) throws(Refusal) -> Position {
        let parts = cursor.split(separator: ".", omittingEmptySubsequences: false).map(String.init)
        let texts = parts.dropFirst().compactMap(Base64.decode).compactMap { String(validatingUTF8Bytes: $0[...]) }
        guard parts.count == 3, texts.count == 2, let section = Int(parts[0]), sections.indices.contains(section)
        else { throw Paging.invalidCursor }
        return Position(section: section, sortKey: texts[0], id: UserID(stored: texts[1]))
    }
}
