import Accounts
import Apps
import FoundationEssentials
import MariaDB
import OAuth

/// A row of `appauthorization`: one session's sign-in to one app. No secret or time has been checked yet.
struct Authorization: Sendable {
    let id: [UInt8]
    let appID: String
    let scopes: Scopes
    let checkedAt: Date
    let codeHash: [UInt8]
    /// Nil once the code is spent.
    let codeExpiresAt: Date?
    let redirectURI: String
    let nonce: String?
    let challenge: CodeChallenge?
    let refreshHash: [UInt8]?
    let chainHash: [UInt8]?
    let appGroups: [String]
    let session: BackingSession

    var holder: Holder { Holder(session.person.account.id, at: appID) }
}

extension Authorization {
    static let lookup: SharedLookup<[UInt8]> = SharedLookup(query: query)

    fileprivate static func query(_ ids: [Value]) -> SQL {
        """
        SELECT z.id, z.app_id, z.scopes, z.checked_at, z.code_hash, z.code_expires_at, z.redirect_uri, z.nonce,
            z.code_challenge, z.refresh_hash, z.chain_hash, a.group_names, \(BackingSession.columns)
        FROM appauthorization z FORCE INDEX (PRIMARY) \(BackingSession.joins) WHERE z.id IN (\(set: ids))
        """
    }

    init?(_ rows: [Row]) throws {
        guard var row = rows.first else { return nil }
        self.init(
            id: try row.next(), appID: try row.next(), scopes: try row.next(), checkedAt: try row.next(),
            codeHash: try row.next(), codeExpiresAt: try row.next(), redirectURI: try row.next(), nonce: try row.next(),
            challenge: try row.next([UInt8]?.self).map(CodeChallenge.init(hash:)), refreshHash: try row.next(),
            chainHash: try row.next(), appGroups: AppStore.groups(in: try row.next()),
            session: try BackingSession(&row, of: rows))
    }
}

extension Scopes: SQLValue {
    package var sqlValue: Value { .text(description) }

    package init?(sqlValue: Value) {
        guard let text = String(sqlValue: sqlValue) else { return nil }
        self.init(text.utf8.split(separator: UInt8(ascii: " ")).map(Substring.init))
    }
}

/// The `appauthorization` table. Nothing cascades into it or out of it, so that a revocation need not wait for however
/// many rows there are. Every query joins a row to its session and its app instead, and finds nothing without them.
struct AuthorizationStore {
    let database: Database

    static func inserting(_ codes: [NewCode]) -> Write {
        let rows = codes.map { new -> SQL in
            """
            (\(new.code.id), \(new.app.id), \(new.app.registration), \(new.session.id), \(new.holder.value), \
            \(new.scopes), \(new.session.checkedAt), \(new.code.hash), \(new.expiresAt), \
            \(new.redirectURI?.description ?? ""), \(new.request?.nonce.map { Array($0.utf8) }), \
            \(new.request?.challenge?.hash))
            """
        }
        return Write(
            """
            INSERT INTO appauthorization (id, app_id, app_registration, session_id, holder, scopes, checked_at, code_hash,
                code_expires_at, redirect_uri, nonce, code_challenge)
            VALUES \(list: rows)
            """)
    }

    func find(_ id: [UInt8]) throws -> Authorization? {
        try Authorization(database.rows(Authorization.query([.bytes(id)])))
    }

    /// Neither their sessions nor their apps can change until the transaction ends. Nil for each that is gone.
    func hold(_ ids: [[UInt8]]) throws -> [Authorization?] {
        let keys = ids.map(Value.bytes)
        let rows = try database.rows("\(Authorization.query(keys)) LOCK IN SHARE MODE")
        return try keys.map { key in try Authorization(rows.filter { $0.values[0] == key }) }
    }

    /// Replaces each code with its refresh token. The write is conditional, so only one of two racing requests can
    /// succeed, on Galera too.
    static func spendingCodes(for refreshTokens: [OpaqueToken]) -> Write {
        let ids: SQL = "\(list: refreshTokens.map(\.id))"
        return Write(
            """
            UPDATE appauthorization FORCE INDEX (PRIMARY) SET code_expires_at = NULL, nonce = NULL,
                refresh_hash = ELT(FIELD(id, \(ids)), \(list: refreshTokens.map(\.hash))),
                chain_hash = ELT(FIELD(id, \(ids)), \(list: refreshTokens.map(\.chainHash)))
            WHERE id IN (\(ids)) AND code_expires_at IS NOT NULL
            """, matching: refreshTokens.count, else: AlreadySpent())
    }

    /// False if `old` is not the current refresh token.
    func replace(_ old: OpaqueToken, with new: OpaqueToken) throws -> Bool {
        try database.execute(
            "UPDATE appauthorization SET refresh_hash = \(new.hash) WHERE id = \(old.id) AND refresh_hash = \(old.hash)"
        ).matchedRows == 1
    }

    /// Its access tokens end with it. False if it was gone already.
    @discardableResult
    func delete(_ id: [UInt8]) throws -> Bool {
        try database.execute("DELETE FROM appauthorization WHERE id = \(id)").matchedRows == 1
    }

    /// Codes are counted apart from sign-ins, since any site can make a browser ask for them.
    func makeRoom(forCodesOf holders: [Holder]) throws {
        try makeRoom(for: holders, where: "code_expires_at IS NOT NULL", limit: ProviderLimits.unspentCodes)
    }

    func makeRoom(forSignInsOf holders: [Holder]) throws {
        try makeRoom(for: holders, where: "code_expires_at IS NULL", limit: ProviderLimits.signIns)
    }

    private func makeRoom(for holders: [Holder], where condition: SQL, limit: Int) throws {
        try Holder.makeRoom(
            for: holders, in: "appauthorization", where: condition, by: "code_expires_at DESC, id DESC", limit: limit,
            of: database)
    }
}

extension Database {
    var authorizations: AuthorizationStore { AuthorizationStore(database: self) }
}
