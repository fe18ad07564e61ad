import Accounts
import LatchkeyCrypto
import LatchkeyWire
import MariaDB
import PasskeyVerifier

/// Hashes of the ids of deleted accounts and passkeys, and of reserved names, as many as one line carries.
struct RetiredIDs {
    static let perLine: Int = 1000

    var users: [[UInt8]] = []
    var credentials: [[UInt8]] = []
    var names: [ReservedName] = []

    var json: JSON {
        var json: JSON = ["userHashes": users.map(Hex.encode), "credentialHashes": credentials.map(Hex.encode)]
        if !names.isEmpty { json["reservedNames"] = names.map { Hex.encode($0.nameHash + $0.ownerHash) }.json }
        return json
    }
}

extension RetiredIDs {
    init(_ json: JSON, ids: IDSpelling?) throws(InvalidValue) {
        let fields = try Fields(
            json, at: "retired.",
            known: ["userHashes", "credentialHashes", "userIds", "credentialIds", "reservedNames"])
        let userIDs = try fields.list("userIds", of: "strings", limit: Self.perLine) { member in
            member.string.map { UserID(foreign: Array($0.utf8)).retiredHash }
        }
        let credentialIDs = try fields.list(
            "credentialIds", of: "ids, in base64 unless --credential-ids says hex", limit: Self.perLine
        ) { member in
            member.string.flatMap { try? IDSpelling.credentialID($0, spelled: ids) }.map { SHA256.hash($0.bytes) }
        }
        users = Array(try fields.hashes("userHashes", limit: Self.perLine).union(userIDs ?? []))
        credentials = Array(try fields.hashes("credentialHashes", limit: Self.perLine).union(credentialIDs ?? []))
        let pairs = try fields.list("reservedNames", of: "two SHA-256 hashes in hexadecimal", limit: Self.perLine) {
            member in
            member.string.flatMap(Hex.decode).flatMap { $0.count == 64 ? $0 : nil }
        }
        names = (pairs ?? []).map { ReservedName(nameHash: Array($0[..<32]), ownerHash: Array($0[32...])) }
    }
}

/// Reads the `retired` and `reservedname` tables a line's worth at a time.
struct RetiredPages {
    private var after: (user: [UInt8], credential: [UInt8], name: [UInt8]) = ([], [], [])
    private var isExhausted: Bool = false

    mutating func next(from database: Database) throws -> RetiredIDs? {
        guard !isExhausted else { return nil }
        func hashes(_ kind: String, after last: [UInt8], limit: Int) throws -> [[UInt8]] {
            try database.column(
                "SELECT id_hash FROM retired WHERE kind = \(kind) AND id_hash > \(last) ORDER BY id_hash LIMIT \(limit)"
            )
        }
        let users = try hashes("user", after: after.user, limit: RetiredIDs.perLine)
        let credentials = try hashes("credential", after: after.credential, limit: RetiredIDs.perLine - users.count)
        let room = RetiredIDs.perLine - users.count - credentials.count
        let names = try database.rows(
            "SELECT name_hash, owner_hash FROM reservedname WHERE name_hash > \(after.name) ORDER BY 1 LIMIT \(room)"
        ) { ReservedName(nameHash: try $0.next(), ownerHash: try $0.next()) }
        after = (users.last ?? after.user, credentials.last ?? after.credential, names.last?.nameHash ?? after.name)
        isExhausted = users.isEmpty && credentials.isEmpty && names.isEmpty
        return isExhausted ? nil : RetiredIDs(users: users, credentials: credentials, names: names)
    }
}
