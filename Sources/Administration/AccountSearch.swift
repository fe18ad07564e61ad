import Accounts
import LatchkeyWire
import MariaDB

/// Finds the ids of a page of accounts.
///
/// A list is a few sections, each read in the order of one index. Without a query they are the accounts that have a
/// username, and then the rest. With one they are the matches by username, then by email, then by display name.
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

    private let database: Database
    private let tables: SQL
    private let scope: SQL
    private let sections: [Section]

    init(query: String?, group: GroupName?, site: SiteID?, onlyManaged: Bool, in database: Database) throws {
        self.database = database
        let text = try query?.trimmed.nonEmpty?.limited(to: Limits.typedLength, as: "query")
        tables =
            try group.map {
                let isSmall = try database.groups.memberCount(of: $0.text, upTo: Self.smallGroup) < Self.smallGroup
                let join: SQL = isSmall ? "STRAIGHT_JOIN user FORCE INDEX (PRIMARY)" : "JOIN user"
                return "usergroup m \(join) ON id = m.user_id AND m.name = \($0.text)"
            } ?? "user"
        let isManaged: SQL = onlyManaged ? "account_external_id IS NOT NULL" : "TRUE"
        scope = "site_id = \(site.column) AND \(isManaged)"
        sections = Self.sections(matching: text, byLabel: site != nil)
    }

    func page(_ paging: Paging) throws -> Page<UserID> {
        let start = try paging.after.map(position)
        var found: [Position] = []
        for number in (start?.section ?? 0)..<sections.count where found.count <= paging.limit {
            let after = start?.section == number ? start : nil
            found += try read(section: number, after: after, limit: paging.limit + 1 - found.count)
        }
        let page = Page(found, limit: paging.limit, cursor: \.cursor)
        return Page(items: page.items.map(\.id), next: page.next)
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
        return [
            Section(condition: byName, sortKey: name, isUnique: !byLabel),
            Section(condition: "\(byEmail) AND (\(byName)) IS NOT TRUE", sortKey: email, isUnique: !byLabel),
            Section(
                condition: "display_name LIKE \(prefixPattern(query)) AND (\(byName) OR \(byEmail)) IS NOT TRUE",
                sortKey: "display_name", isUnique: false),
        ]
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
