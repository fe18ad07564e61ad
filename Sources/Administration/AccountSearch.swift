import Accounts
import LatchkeyWire
import MariaDB

/// Finds the ids of a page of accounts without sorting the table.
///
/// A list is a few sections, each read in the order of one index. Without a query they are the accounts that have a
/// username, and then the rest. With one they are the matches by username, then by email, then by display name.
struct AccountSearch {
    /// Where the accounts and their names are read from.
    private struct Source {
        /// Given the name of an index. `user` and `usergroup` use the same names.
        var tables: (SQL) -> SQL = { "user u FORCE INDEX (\($0))" }
        var condition: SQL = "TRUE"
        var id: SQL = "u.id"
        var username: SQL = "u.username_key"
        var email: SQL = "u.email_key"
        var displayName: SQL = "u.display_name"
        var nameless: (index: SQL, condition: SQL) = (
            "pending_until", "u.pending_until IS NULL AND u.username_key IS NULL"
        )

        static func copies(in group: GroupName) -> Source {
            Source(
                tables: { "usergroup m FORCE INDEX (\($0))" }, condition: "m.name = \(group.text)", id: "m.user_id",
                username: "m.copied_username_key", email: "m.copied_email_key", displayName: "m.copied_display_name",
                nameless: ("username_key", "m.copied_username_key IS NULL"))
        }

        /// Every member is read and sorted.
        static func members(of group: GroupName) -> Source {
            Source(
                tables: { _ in "usergroup m STRAIGHT_JOIN user u FORCE INDEX (PRIMARY) ON u.id = m.user_id" },
                condition: "m.name = \(group.text)")
        }
    }

    private struct Section {
        let index: SQL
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

    private let database: Database
    private let source: Source
    private let sections: [Section]

    init(query: String?, group: GroupName?, in database: Database) throws {
        self.database = database
        let text = try query?.trimmed.nonEmpty?.limited(to: Limits.typedLength, as: "query")
        source =
            try group.map { try database.groups.hasCopies(of: $0) ? .copies(in: $0) : .members(of: $0) } ?? Source()
        sections = Self.sections(of: source, matching: text)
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

    private static func sections(of source: Source, matching query: String?) -> [Section] {
        guard let query else {
            return [
                Section(index: "username_key", condition: "\(source.username) IS NOT NULL", sortKey: source.username),
                Section(index: source.nameless.index, condition: source.nameless.condition, sortKey: source.id),
            ]
        }
        let key = prefixPattern(Username.key(of: query))
        let byName: SQL = "\(source.username) LIKE \(key)"
        let byEmail: SQL = "\(source.email) LIKE \(key)"
        let byDisplayName: SQL = "\(source.displayName) LIKE \(prefixPattern(query))"
        return [
            Section(index: "username_key", condition: byName, sortKey: source.username),
            Section(index: "email_key", condition: "\(byEmail) AND (\(byName)) IS NOT TRUE", sortKey: source.email),
            Section(
                index: "display_name", condition: "\(byDisplayName) AND (\(byName) OR \(byEmail)) IS NOT TRUE",
                sortKey: source.displayName, isUnique: false),
        ]
    }

    private static func prefixPattern(_ text: String) -> String {
        text.unicodeScalars.map { "\\%_".unicodeScalars.contains($0) ? "\\\($0)" : String($0) }.joined() + "%"
    }

    private func read(section number: Int, after start: Position?, limit: Int) throws -> [Position] {
        let section = sections[number]
        let (key, id) = (section.sortKey, source.id)
        let rest: SQL =
            switch start {
            case nil: "TRUE"
            case let start? where section.isUnique: "\(key) > \(start.sortKey)"
            case let start?: "(\(key) > \(start.sortKey) OR (\(key) = \(start.sortKey) AND \(id) > \(start.id)))"
            }
        let order: SQL = section.isUnique ? key : "\(key), \(id)"
        return try database.rows(
            """
            SELECT \(key), \(id) FROM \(source.tables(section.index))
            WHERE \(source.condition) AND \(section.condition) AND \(rest) ORDER BY \(order) LIMIT \(limit)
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
