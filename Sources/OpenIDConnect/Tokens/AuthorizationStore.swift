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

    /// The device grant has no request and no redirect URI.
    func insert(
        _ code: OpaqueToken, expiresAt: Date, scopes: Scopes, for request: AuthorizationRequest?,
        to redirectURI: RedirectURI?, of app: App, in session: any SignedInVisitor
    ) throws {
        let holder = Holder(session.account.id, at: app.id)
        try database.execute(
            """
            INSERT INTO appauthorization (id, app_id, app_registration, session_id, holder, scopes, checked_at, code_hash,
                code_expires_at, redirect_uri, nonce, code_challenge)
            VALUES (\(code.id), \(app.id), \(app.registration), \(session.id), \(holder.value), \(scopes),
                \(session.checkedAt), \(code.hash), \(expiresAt), \(redirectURI?.description ?? ""),
                \(request?.nonce.map { Array($0.utf8) }), \(request?.challenge?.hash))
            """)
        // Codes are counted apart from sign-ins, since any site can make a browser ask for them.
        try holder.trim(
            "appauthorization", where: "code_expires_at IS NOT NULL", by: "code_expires_at DESC, id DESC",
            keeping: ProviderLimits.unspentCodes, in: database)
    }

    /// With `holding`, neither its session nor its app can change until the transaction ends.
    func find(_ id: [UInt8], holding: Bool = false) throws -> Authorization? {
        let lock: SQL = holding ? "LOCK IN SHARE MODE" : ""
        let rows = try database.rows(
            """
            SELECT z.app_id, z.scopes, z.checked_at, z.code_hash, z.code_expires_at, z.redirect_uri, z.nonce,
                z.code_challenge, z.refresh_hash, z.chain_hash, a.group_names, \(BackingSession.columns)
            FROM appauthorization z \(BackingSession.joins) WHERE z.id = \(id) \(lock)
            """)
        guard var row = rows.first else { return nil }
        return Authorization(
            id: id, appID: try row.next(), scopes: try row.next(), checkedAt: try row.next(), codeHash: try row.next(),
            codeExpiresAt: try row.next(), redirectURI: try row.next(), nonce: try row.next(),
            challenge: try row.next([UInt8]?.self).map(CodeChallenge.init(hash:)), refreshHash: try row.next(),
            chainHash: try row.next(), appGroups: AppStore.groups(in: try row.next()),
            session: try BackingSession(&row, of: rows))
    }

    /// False if the code was spent already. The write is conditional, so only one of two racing requests can succeed,
    /// on Galera too.
    func spendCode(for refreshToken: OpaqueToken) throws -> Bool {
        try database.execute(
            """
            UPDATE appauthorization SET code_expires_at = NULL, nonce = NULL, refresh_hash = \(refreshToken.hash),
                chain_hash = \(refreshToken.chainHash)
            WHERE id = \(refreshToken.id) AND code_expires_at IS NOT NULL
            """
        ).matchedRows == 1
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

    func trimSignIns(of holder: Holder) throws {
        try holder.trim(
            "appauthorization", where: "code_expires_at IS NULL", by: "code_expires_at DESC, id DESC",
            keeping: ProviderLimits.signIns, in: database)
    }
}

extension Database {
    var authorizations: AuthorizationStore { AuthorizationStore(database: self) }
}
