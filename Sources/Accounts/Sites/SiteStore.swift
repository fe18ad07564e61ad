import LatchkeyWire
import MariaDB
import PasskeyVerifier

/// The rows of `app` that are sites, and what the other tables hold of them. The registry writes those rows.
package struct SiteStore {
    let database: Database

    package func all() throws -> [RegisteredSite] { try sites(where: "TRUE") }

    package func site(at origin: String) throws -> RegisteredSite? {
        try sites(where: "FIND_IN_SET(\(origin.printable.clipped(to: 300)), site_origins)")
            .first { $0.relyingParty.origins.contains(where: origin.isIdentical(toText:)) }
    }

    /// By its client id, or else its name.
    func site(named reference: String) throws -> RegisteredSite? {
        try sites(where: "CAST(id AS BINARY) = \(reference)").first ?? sites(where: "name = \(reference)").first
    }

    func site(_ id: SiteID) throws -> RegisteredSite? { try sites(where: "id = \(id)").first }
    func site(numbered number: Int) throws -> RegisteredSite? { try sites(where: "registration = \(number)").first }

    package func hasAccounts(_ id: SiteID) throws -> Bool {
        // The column is ASCII, and MariaDB refuses to compare it with other text.
        guard !id.text.isEmpty, id.text.utf8.allSatisfy({ $0 < 0x80 }) else { return false }
        return try database.exists("SELECT 1 FROM user WHERE site_id = \(id) LIMIT 1")
    }

    package func hasPasskeys(_ id: SiteID?, onlyManaged: Bool = false) throws -> Bool {
        try database.exists(
            """
            SELECT 1 FROM user u JOIN usercredential c ON c.user_id = u.id
            WHERE u.site_id = \(id.column) AND (NOT \(onlyManaged) OR u.account_external_id IS NOT NULL) LIMIT 1
            """)
    }

    /// Whether `default` has a key or an account while it is no site.
    package func isDefaultInUse() throws -> Bool {
        try database.exists(
            """
            (SELECT 1 FROM apikey WHERE role = 'backend' AND site_id IS NULL LIMIT 1)
            UNION ALL (SELECT 1 FROM user WHERE \(Self.isManagedByLatchkey) LIMIT 1)
            """)
    }

    private static let isManagedByLatchkey: SQL = "site_id = '' AND account_external_id IS NOT NULL"

    func reserveNamesOfManagedAccounts() throws {
        try database.execute(
            """
            REPLACE INTO reservedname (name_hash, owner_hash)
            SELECT UNHEX(SHA2(username_key, 256)), UNHEX(SHA2(id_key, 256)) FROM user
            WHERE \(Self.isManagedByLatchkey) AND username_key IS NOT NULL
            """)
    }

    func moveManagedAccounts(to id: SiteID) throws {
        try database.execute(
            """
            UPDATE user SET site_id = \(id), username_key = NULL, email_key = NULL, revision = revision + 1
            WHERE \(Self.isManagedByLatchkey)
            """)
    }

    /// Those that have a session, a link or a code, or that have signed in to an app.
    func accountsWithOtherWaysIn(of id: SiteID) throws -> [UserID] {
        try database.column(
            """
            SELECT u.id FROM user u WHERE u.site_id = \(id) AND (
                EXISTS (SELECT 1 FROM usersession s WHERE s.user_id = u.id)
                OR EXISTS (SELECT 1 FROM appsession p WHERE p.user_id = u.id)
                OR EXISTS (SELECT 1 FROM usergrant g WHERE g.user_id = u.id AND g.kind IN ('link', 'recovery')))
            """)
    }

    private func sites(where condition: SQL) throws -> [RegisteredSite] {
        try database.rows(
            "SELECT id, name, registration, rp_id, site_origins FROM app WHERE rp_id IS NOT NULL AND \(condition)"
        ) { row in
            RegisteredSite(
                id: try row.next(), name: try row.next(), number: try row.next(),
                relyingParty: RelyingParty(
                    id: try row.next(), origins: try row.next(String.self).split(separator: ",").map(String.init)))
        }
    }
}

extension Database {
    package var sites: SiteStore { SiteStore(database: self) }
}
