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
    let session: BackingSession
}

extension Scopes: SQLValue {
    package var sqlValue: Value { .text(description) }

    package init?(sqlValue: Value) {
        guard let text = String(sqlValue: sqlValue) else { return nil }
        self.init(text.utf8.split(separator: UInt8(ascii: " ")).map(Substring.init))
    }
}

/// The `appauthorization` table.
struct AuthorizationStore {
    let database: Database

    func insert(
        _ code: OpaqueToken, expiresAt: Date, for request: AuthorizationRequest, to redirectURI: RedirectURI,
        of app: App,
        in session: Session
    ) throws {
        try database.execute(
            """
            INSERT INTO appauthorization (id, app_id, session_id, scopes, checked_at, code_hash, code_expires_at,
                redirect_uri, nonce, code_challenge)
            VALUES (\(code.id), \(app.id), \(session.id), \(request.scopes), \(session.checkedAt), \(code.hash),
                \(expiresAt), \(redirectURI.description), \(request.nonce.map { Array($0.utf8) }),
                \(request.challenge?.hash))
            """)
    }

    func find(_ id: [UInt8]) throws -> Authorization? {
        let rows = try database.rows(
            """
            SELECT z.app_id, z.scopes, z.checked_at, z.code_hash, z.code_expires_at, z.redirect_uri, z.nonce,
                z.code_challenge, z.refresh_hash, z.chain_hash, \(BackingSession.columns)
            FROM appauthorization z \(BackingSession.joins) WHERE z.id = \(id)
            """)
        guard var row = rows.first else { return nil }
        return Authorization(
            id: id, appID: try row.next(), scopes: try row.next(), checkedAt: try row.next(), codeHash: try row.next(),
            codeExpiresAt: try row.next(), redirectURI: try row.next(), nonce: try row.next(),
            challenge: try row.next([UInt8]?.self).map(CodeChallenge.init(hash:)), refreshHash: try row.next(),
            chainHash: try row.next(), session: try BackingSession(&row, of: rows))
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

    /// Its access tokens go with it. False if it was gone already.
    @discardableResult
    func delete(_ id: [UInt8]) throws -> Bool {
        try database.execute("DELETE FROM appauthorization WHERE id = \(id)").matchedRows == 1
    }

    /// Deletes a few of a session's oldest sign-ins to an app, beyond the newest `kept`. Unspent codes do not count,
    /// since any site can make a browser ask for those.
    func trim(of session: SessionID, appID: String, keeping kept: Int) throws {
        let surplus: [[UInt8]] = try database.column(
            """
            SELECT id FROM appauthorization FORCE INDEX (owner)
            WHERE session_id = \(session) AND app_id = \(appID) AND code_expires_at IS NULL
            ORDER BY id DESC LIMIT 4 OFFSET \(kept)
            """)
        for id in surplus { try delete(id) }
    }
}

extension Database {
    var authorizations: AuthorizationStore { AuthorizationStore(database: self) }
}
