import Accounts
import LatchkeyWire

/// The `database.json` of Pocket ID's export. Its tables come in any order, so the few that matter are held in memory.
private struct PocketIDTables {
    static let names: Set<String> = [
        "users", "webauthn_credentials", "user_groups", "user_groups_users", "oidc_clients",
    ]
    private static let sizeLimit: Int = 128 << 20

    private(set) var users: [RawEntry] = []
    /// By the user's id, as are `memberships`.
    private var credentials: [String: [RawEntry]] = [:]
    private var memberships: [String: [String]] = [:]
    private var groupNames: [String: String] = [:]
    private var clientNames: [String] = []
    private var size: Int = 0

    /// A row that cannot be read stops the import, since nobody can tell whose it is.
    mutating func add(_ entry: RawEntry) throws(InvalidValue) {
        size += entry.bytes?.count ?? 0
        guard size <= Self.sizeLimit else { throw InvalidValue("The users and passkeys take more than 128 MiB.") }
        guard entry.list != "users" else { return users.append(entry) }
        func text(_ column: String) throws(InvalidValue) -> String {
            guard let text = (try? entry.json())?[column]?.string else {
                throw InvalidValue("Row \(entry.position ?? 0) of \(entry.list) is damaged, or has no \(column).")
            }
            return text
        }
        switch entry.list {
        case "webauthn_credentials": credentials[try text("user_id"), default: []].append(entry)
        case "user_groups_users": memberships[try text("user_id"), default: []].append(try text("user_group_id"))
        case "oidc_clients": clientNames.append(try text("name").clipped(to: 64))
        default: groupNames[try text("id")] = try text("name")
        }
    }

    /// One user in Latchkey's format. `remarks` gets what is left behind.
    func account(_ user: JSON, remarks: inout [String]) throws(InvalidValue) -> JSON {
        guard let id = user["id"]?.string else { throw InvalidValue("id is missing.") }
        if user["is_admin"] == .bool(true) {
            remarks.append("Pocket ID's administrator flag is left behind. Here, a group decides who administers.")
        }
        if !clientNames.isEmpty {
            remarks.append(
                "These OpenID clients are left behind: \(clientNames.joined(separator: ", ")). Register each with "
                    + "latchkey apps add. With --client-id it keeps its id, but it gets a new secret.")
        }
        var groups: [String] = []
        for name in (memberships[id] ?? []).compactMap({ groupNames[$0] }) {
            do {
                groups.append(try GroupName(name).text)
            } catch {
                remarks.append("\(error) It is left out, and its members are imported without it.")
            }
        }
        let fullName = [user["first_name"], user["last_name"]].compactMap { $0?.string?.nonEmpty }.joined(
            separator: " ")
        return [
            "version": TransferLine.version, "id": id, "userHandle": Base64.url(Array(id.utf8)),
            "username": user["username"], "displayName": user["display_name"]?.string?.nonEmpty ?? fullName.nonEmpty,
            "email": user["email"], "emailVerified": user["email_verified"] ?? .bool(false),
            "givenName": user["first_name"], "familyName": user["last_name"], "disabled": user["disabled"],
            "createdAt": user["created_at"], "groups": groups,
            "passkeys": try (credentials[id] ?? []).map { entry throws(InvalidValue) in Self.passkey(try entry.json())
            },
        ]
    }

    private static func passkey(_ row: JSON) -> JSON {
        // A binary column, so it is exported as base64. It holds a JSON array.
        let transports = row["transport"]?.string.flatMap(Base64.decode).flatMap { try? JSON(parsing: $0) }
        return [
            "id": row["credential_id"], "publicKey": row["public_key"], "name": row["name"], "transports": transports,
            "backupEligible": row["backup_eligible"], "backedUp": row["backup_state"], "createdAt": row["created_at"],
        ]
    }
}

extension Importer {
    mutating func add(pocketID file: InputFile, afterEach: (Tally) -> Void) throws {
        var tables = PocketIDTables()
        // The rows are in {"tables": {NAME: [
        try file.forEachEntry(atDepth: 3) { if PocketIDTables.names.contains($0.list) { try tables.add($0) } }
        guard !tables.users.isEmpty else {
            throw InvalidValue("\(file.name) has no tables.users. Give the database.json from Pocket ID's export.")
        }
        for user in tables.users {
            try add(at: "user \(user.position ?? 0)") { remarks throws(InvalidValue) in
                try tables.account(try user.json(), remarks: &remarks)
            }
            afterEach(tally)
        }
    }
}
