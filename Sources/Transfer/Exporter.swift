import Accounts
import LatchkeyWire
import MariaDB

/// Reads accounts as the lines of an export.
package struct Exporter {
    private let database: Database

    package init(from database: Database) { self.database = database }

    /// Hands over every line of an export, a page at a time, with the number of lines in all.
    ///
    /// An export has no header or trailer, so that each line is an account. The first line also holds the count of
    /// lines, and the first few also hold the retired ids. Those get lines of their own only when the accounts run out.
    package func export(_ write: (_ lines: [JSON], _ total: Int) throws -> Void) throws {
        try database.snapshot {
            let accounts: Int = try database.value("SELECT COUNT(*) FROM user") ?? 0
            let retiredIDs: Int =
                try database.value("SELECT (SELECT COUNT(*) FROM retired) + (SELECT COUNT(*) FROM reservedname)") ?? 0
            let total = max(accounts, (retiredIDs + RetiredIDs.perLine - 1) / RetiredIDs.perLine)
            let siteNames = Dictionary(uniqueKeysWithValues: try database.sites.all().map { ($0.id, $0.name) })
            var (retired, isFirst) = (RetiredPages(), true)
            func emit(_ page: consuming [JSON]) throws {
                if isFirst, !page.isEmpty { (page[0]["exportedLines"], isFirst) = (total.json, false) }
                try write(page, total)
            }

            try database.forEachRange(of: "u.id", in: "user u") { range in
                var page: [JSON] = []
                for var line in try records(where: range).map({ $0.line(naming: siteNames) }) {
                    let riders = try retired.next(from: database)
                    line["retired"] = riders?.json
                    page.append(line)
                    // Such a line is long, and a page of them would take much memory.
                    if riders != nil { try emit(exchange(&page, with: [])) }
                }
                try emit(page)
            }
            while let rest = try retired.next(from: database) {
                try emit([["version": TransferLine.version, "retired": rest.json]])
            }
        }
    }

    /// `condition` is on the `user` table, as `u`.
    func records(where condition: SQL) throws -> [AccountRecord] {
        func owned<Item>(
            _ columns: SQL, in table: SQL, by order: SQL, _ decode: (inout Row) throws -> Item
        ) throws -> [UserID: [Item]] {
            let rows = try database.rows(
                """
                SELECT STRAIGHT_JOIN u.id, \(columns) FROM user u JOIN \(table) AND o.user_id = u.id
                WHERE \(condition) ORDER BY \(order)
                """
            ) { (owner: try $0.next(UserID.self), item: try decode(&$0)) }
            return Dictionary(rows.map { ($0.owner, [$0.item]) }, uniquingKeysWith: +)
        }
        let groups = try owned("o.name", in: "usergroup o ON TRUE", by: "o.name") { try $0.next(String.self) }
        let codes = try owned("o.secret_hash", in: "usergrant o ON o.kind = 'recovery'", by: "o.id") {
            try $0.next([UInt8].self)
        }
        let passkeys = try owned(PasskeyRecord.columns, in: "usercredential o ON TRUE", by: "o.id", PasskeyRecord.init)
        return try database.rows(
            """
            SELECT \(Account.columns), u.creation_date, u.disabled, u.imported_handle, u.removed_passkey_used_at,
                u.helpdesk_opened_at
            FROM user u WHERE \(condition) ORDER BY u.id
            """
        ) { row in
            let account = try Account(&row)
            return AccountRecord(
                account: account, createdAt: try row.next(), isDisabled: try row.next(),
                importedHandle: try row.next(String?.self).flatMap(Base64.decode), groups: groups[account.id] ?? [],
                passkeys: passkeys[account.id] ?? [], recoveryCodeHashes: codes[account.id] ?? [],
                lastUsedAt: try row.next(), openedByHelpdeskAt: try row.next())
        }
    }
}

extension PasskeyRecord {
    fileprivate static let columns: SQL = """
        o.credential_id, o.public_key, o.algorithm, o.name, o.sign_count, o.user_verified, o.backup_eligible,
        o.backed_up, o.aaguid, o.attestation_format, o.attestation_trusted, o.transports, o.created_at,
        o.last_used_at, o.use_count, o.user_handle, o.user_handle_known
        """

    fileprivate init(_ row: inout Row) throws {
        self.init(
            id: try row.next(), publicKey: try row.next(), algorithm: try row.next(), name: try row.next(),
            signCount: try row.next(), userVerified: try row.next(), backupEligible: try row.next(),
            backedUp: try row.next(), aaguid: try row.next(), attestationFormat: try row.next(),
            attestationTrusted: try row.next(), transports: PasskeyStore.transports(stored: try row.next()),
            createdAt: try row.next(), lastUsedAt: try row.next(), useCount: try row.next(),
            userHandle: try row.next(String?.self).flatMap(Base64.decode), isHandleKnown: try row.next())
    }
}
