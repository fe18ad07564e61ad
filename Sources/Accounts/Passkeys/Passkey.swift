import Cryptography
import FoundationEssentials
import MariaDB
import PasskeyVerifier
import WireFormats

/// A passkey as its owner sees it.
package struct Passkey: Sendable {
    /// The row's number, by which sessions and events refer to it.
    let id: Int
    package let credentialID: CredentialID
    package var name: String
    package let provider: String?
    package let transports: [String]
    package let backedUp: Bool
    package let createdAt: Date
    package let lastUsedAt: Date?

    var descriptor: CredentialDescriptor { CredentialDescriptor(id: credentialID, transports: transports) }

    package func started(_ session: Session) -> Bool { session.passkeyID == id }

    static func transports(stored column: String?) -> [String] {
        column.flatMap { try? JSON(parsing: Array($0.utf8)) }?.array?.compactMap(\.string) ?? []
    }

    static func checkedName(_ typed: String) throws(Refusal) -> String {
        let name = try typed.trimmed.limited(to: Limits.passkeyNameLength, as: "name")
        guard !name.isEmpty else { throw .invalidArgument("name is empty.") }
        return name
    }
}

extension CredentialID: SQLValue {
    package var sqlValue: Value { .text(base64URL) }

    package init?(sqlValue: Value) {
        guard let bytes = String(sqlValue: sqlValue).flatMap(Base64.decode) else { return nil }
        try? self.init(bytes)
    }
}

extension Accounts {
    /// Oldest first.
    package func passkeys(of id: UserID) throws -> [Passkey] {
        try database.rows(
            """
            SELECT id, credential_id, name, aaguid, transports, backed_up, created_at, last_used_at
            FROM usercredential WHERE user_id = \(id) ORDER BY id
            """
        ) { row in
            Passkey(
                id: try row.next(), credentialID: try row.next(), name: try row.next(),
                provider: try row.next(String?.self).flatMap(AAGUID.init).flatMap(providerName),
                transports: Passkey.transports(stored: try row.next()),
                backedUp: try row.next(Bool?.self) ?? false, createdAt: try row.next(), lastUsedAt: try row.next())
        }
    }

    /// A plain INSERT under a unique key: a known credential id never replaces or joins anything.
    func insertPasskey(_ verified: VerifiedRegistration, named name: String?, for id: UserID) throws -> Passkey {
        let provider = providerName(verified.aaguid)
        let name = name ?? provider?.clipped(to: Limits.passkeyNameLength) ?? "Passkey"
        do {
            let result = try database.execute(
                """
                INSERT INTO usercredential (user_id, credential_id, public_key, name, algorithm, sign_count,
                    user_verified, backup_eligible, backed_up, aaguid, attestation_format, attestation_trusted,
                    transports, created_at)
                VALUES (\(id), \(verified.credentialID), \(Base64.url(verified.publicKey.cose)), \(name),
                    \(verified.publicKey.algorithm.name), \(verified.signCount), \(verified.userVerified),
                    \(verified.backupEligible), \(verified.backedUp), \(verified.aaguid.description),
                    \(verified.format), \(verified.trusted), \(verified.transports.json.text), \(now))
                """)
            return Passkey(
                id: result.insertedID, credentialID: verified.credentialID, name: name, provider: provider,
                transports: verified.transports, backedUp: verified.backedUp, createdAt: now, lastUsedAt: nil)
        } catch let error as DatabaseError where error.kind == .duplicate(key: "credential_id") {
            throw Refusal.credentialTaken
        }
    }

    /// Puts deletions on record. A device is told to forget a passkey only then, never after a mere miss.
    func retire(_ ids: [CredentialID]) throws {
        for id in ids {
            try database.execute(
                "INSERT IGNORE INTO retired (kind, id_hash) VALUES ('credential', \(SHA256.hash(id.bytes)))")
        }
    }

    func isRetired(_ id: CredentialID) throws -> Bool {
        try database.exists("SELECT 1 FROM retired WHERE kind = 'credential' AND id_hash = \(SHA256.hash(id.bytes))")
    }

    private func providerName(_ aaguid: AAGUID) -> String? {
        Providers.names[aaguid.description] ?? policy.authenticators.metadata?.name(of: aaguid)
    }
}
