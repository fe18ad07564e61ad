import Accounts
import LatchkeyWire
import MariaDB
import OAuth
import Settings

/// The `app` table.
package struct AppStore {
    /// No secret has the hash that stands in for one which a restore holds back.
    private static let secretHash: SQL = "IF(is_held, UNHEX(REPEAT('00', 32)), secret_hash)"
    private static let columns: SQL = """
        id, name, group_names, site_origins, rp_id,
        gate_origin, redirect_uris, logout_uris, backchannel_logout_uri, claims, url,
        tokens_term IS NOT NULL, device_term IS NOT NULL, \(secretHash), created_at, registration
        """

    fileprivate static let lookup: SharedLookup<String> = SharedLookup(query: selecting)

    let database: Database

    private static func selecting(_ ids: [Value]) -> SQL { "SELECT \(columns) FROM app WHERE id IN (\(set: ids))" }

    /// The column is ASCII, and MariaDB refuses to compare it with other text.
    fileprivate static func couldBeID(_ text: String) -> Bool {
        text.utf8.count <= AppLimits.idLength && text.utf8.allSatisfy { $0 < 0x80 }
    }

    fileprivate static func app(_ row: inout Row) throws -> App {
        let id: String = try row.next()
        var settings = AppSettings(name: try row.next(), groups: groups(in: try row.next()))
        let origins: String? = try row.next()
        let rpID: String? = try row.next()
        settings.site = try origins.map {
            try SiteDefinition(origins: $0.split(separator: ",").map(String.init), rpID: rpID)
        }
        settings.gate = try row.next(String?.self).map(WebOrigin.init)
        settings.redirectURIs = try uris(row.next())
        settings.logoutURIs = try uris(row.next())
        settings.backchannelLogoutURI = try row.next(String?.self).map(ReceiverURL.init(stored:))
        settings.claims = try [GroupClaim](column: row.next())
        settings.url = try row.next(String?.self).map(RedirectURI.init)
        settings.takesTokens = try row.next()
        settings.allowsOtherDevice = try row.next()
        return App(
            id: id, settings: settings, secretHash: try row.next(), createdAt: try row.next(),
            registration: try row.next())
    }

    /// Reads the column `group_names`.
    package static func groups(in text: String) -> [String] { GroupName.list(column: text) }

    private static func uris(_ text: String) throws -> [RedirectURI] {
        try text.split(separator: " ").map { try RedirectURI(String($0)) }
    }

    private static func assignments(_ settings: AppSettings) -> SQL {
        """
        name = \(settings.name), group_names = \(settings.groups.joined(separator: ",")),
        site_origins = \(settings.site?.origins.joined(separator: ",")), rp_id = \(settings.site?.rpID),
        gate_origin = \(settings.gate?.description), gate_host = \(settings.gate?.host),
        redirect_uris = \(settings.redirectURIs.map(\.description).joined(separator: " ")),
        logout_uris = \(settings.logoutURIs.map(\.description).joined(separator: " ")),
        backchannel_logout_uri = \(settings.backchannelLogoutURI?.description), claims = \(settings.claims.column),
        url = \(settings.url?.description), \(term("tokens_term", isOn: settings.takesTokens)),
        \(term("device_term", isOn: settings.allowsOtherDevice))
        """
    }

    /// An option keeps its random term for as long as it stays on. What it allowed under an earlier term stays dead.
    private static func term(_ column: String, isOn: Bool) -> SQL {
        let fresh = Int.random(in: 1 ... .max)
        return "\(identifier: column) = IF(\(isOn), IFNULL(\(identifier: column), \(fresh)), NULL)"
    }

    package func find(id: String) throws -> App? {
        guard Self.couldBeID(id) else { return nil }
        return try database.first(Self.selecting([id.sqlValue]), Self.app)
    }

    /// `reference` is a client id or a name.
    package func app(_ reference: String) throws -> App {
        guard let app = try find(id: reference) ?? find(name: reference) else {
            throw AppRegistryError.notFound(reference.clipped(to: AppLimits.idLength))
        }
        return app
    }

    package func find(gatedHost host: String) throws -> App? {
        try database.first("SELECT \(Self.columns) FROM app WHERE gate_host = \(host)", Self.app)
    }

    /// Case does not matter.
    func find(name: String) throws -> App? {
        try database.first("SELECT \(Self.columns) FROM app WHERE name = \(name)", Self.app)
    }

    /// In the order of their names.
    package func all(after name: String = "") throws -> [App] {
        try database.rows("SELECT \(Self.columns) FROM app WHERE name > \(name) ORDER BY name", Self.app)
    }

    /// A condition that holds while any app is gated.
    package static let anyIsGated: SQL = "EXISTS (SELECT 1 FROM app WHERE gate_host IS NOT NULL)"

    package func hasGatedApp() throws -> Bool { try database.value("SELECT \(Self.anyIsGated)") == true }

    func count() throws -> Int {
        try database.value("SELECT COUNT(*) FROM app") ?? 0
    }

    /// Holds the row until the transaction ends.
    func lock(_ id: String) throws {
        _ = try database.exists("SELECT 1 FROM app WHERE id = \(id) FOR UPDATE")
    }

    func lockAll() throws {
        _ = try database.exists("SELECT COUNT(name) FROM app FORCE INDEX (PRIMARY) FOR UPDATE")
    }

    func insert(_ app: App) throws {
        try database.execute(
            """
            INSERT INTO app SET id = \(app.id), secret_hash = \(app.secretHash), created_at = \(app.createdAt),
                registration = \(app.registration), \(Self.assignments(app.settings))
            """)
    }

    func update(_ id: String, to settings: AppSettings) throws {
        try database.execute("UPDATE app SET \(Self.assignments(settings)) WHERE id = \(id)")
    }

    func setSecret(of id: String, hash: [UInt8]) throws {
        try database.execute("UPDATE app SET secret_hash = \(hash), is_held = FALSE WHERE id = \(id)")
    }

    /// Its codes and tokens work no more, and are left to the sweeper.
    func delete(_ id: String) throws {
        try database.execute("DELETE FROM app WHERE id = \(id)")
    }
}

/// For requests that may share a batch.
extension Work {
    package func announce(appID id: String) {
        if AppStore.couldBeID(id) { announce(id, to: AppStore.lookup) }
    }

    package func app(withID id: String) throws -> App? {
        guard AppStore.couldBeID(id), var row = try rows(for: id, in: AppStore.lookup).first else { return nil }
        return try AppStore.app(&row)
    }
}

extension Database {
    package var apps: AppStore { AppStore(database: self) }
}
