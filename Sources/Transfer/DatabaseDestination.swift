import Accounts
import LatchkeyWire
import MariaDB

/// The destination of a real import.
struct DatabaseDestination: ImportDestination, Service {
    let work: Work

    /// With the time of this transaction. An import can run for long, and whoever follows the events goes by their time.
    private var audit: AuditService {
        get throws { try work.site.work(on: database, for: work.caller).audit }
    }

    func existingAccounts(facing candidates: [Candidate]) throws -> ExistingAccounts {
        var existing = ExistingAccounts()
        existing.owners = try database.owners(of: candidates.flatMap { $0.uniqueKeys + $0.lookalikes })
        for ids in candidates.compactMap({ existing.owners[$0.id] }).chunks {
            for record in try Exporter(from: database).records(where: "u.id IN (\(set: ids))") {
                existing.records[record.account.id.key] = record
            }
        }
        // After the accounts, so that one that is deleted meanwhile is seen in one place or the other.
        existing.retired = try retired("user", among: candidates.map(\.record.account.id.retiredHash))
        existing.retiredPasskeys = try retired(
            "credential", among: candidates.flatMap(\.record.passkeyHashesIfIDIsRandom))
        if try work.naming.reservesNames() {
            let hashes = candidates.compactMap { $0.record.account.username.map(ReservedName.hash) }
            let query: SQL = "SELECT name_hash, owner_hash FROM reservedname WHERE name_hash IN"
            let reserved = try database.rows(query, among: hashes) {
                (try $0.next([UInt8].self), try $0.next([UInt8].self))
            }
            existing.reservedNames = Dictionary(reserved) { first, _ in first }
        }
        return existing
    }

    private func retired(_ kind: String, among hashes: [[UInt8]]) throws -> Set<[UInt8]> {
        let query: SQL = "SELECT id_hash FROM retired WHERE kind = \(kind) AND id_hash IN"
        return Set(try database.rows(query, among: hashes) { try $0.next([UInt8].self) })
    }

    /// This reads every id, so it first sets aside the hashes that are on record.
    func accounts(hashedAs hashes: [[UInt8]]) throws -> [UserID] {
        let new = Array(Set(hashes).subtracting(try retired("user", among: hashes)))
        return try database.rows("SELECT id FROM user WHERE UNHEX(SHA2(id_key, 256)) IN", among: new) { try $0.next() }
    }

    func store(_ candidates: [Candidate]) throws {
        let records = candidates.map(\.record)
        // An unfinished sign-up reserves nothing.
        for ids in records.map(\.account.id).chunks {
            try database.execute("DELETE FROM userchallenge WHERE user_id IS NULL AND wanted_id IN (\(set: ids))")
        }
        try database.insert(
            records.map(userRow),
            into: """
                user (id, id_key, username, username_key, display_name, credo, creation_date, disabled,
                    imported_handle, account_email, email_key, account_email_verified, account_external_id,
                    removed_passkey_used_at, helpdesk_opened_at, account_given_name, account_family_name, site_id)
                """)
        try database.insert(
            records.flatMap { record in record.passkeys.map { passkeyRow($0, of: record) } },
            into: """
                usercredential (user_id, credential_id, public_key, algorithm, name, sign_count, user_verified,
                    backup_eligible, backed_up, aaguid, attestation_format, attestation_trusted, transports,
                    created_at, last_used_at, use_count, user_handle, user_handle_known)
                """)
        try database.insert(
            records.flatMap { record in record.groups.map { "(\(record.account.id), \($0))" as SQL } },
            into: "usergroup (user_id, name)")
        try database.insert(
            records.flatMap { record in
                record.recoveryCodeHashes.map { "(\($0), 'recovery', \(record.account.id), \(now))" as SQL }
            }, into: "usergrant (secret_hash, kind, user_id, created_at)")
        let audit = try audit
        for chunk in records.chunks {
            try database.events.insert(chunk.map { audit.event(.importAccount, about: $0.account.id) })
        }
    }

    func store(_ correction: HandleCorrection) throws {
        let id = correction.account
        try database.users.lock(id)
        if correction.replacesAccountHandle {
            try database.execute("UPDATE user SET imported_handle = NULL WHERE id = \(id)")
        }
        for passkey in correction.passkeys {
            try database.execute(
                """
                UPDATE usercredential
                SET user_handle = \(passkey.handle.map(Base64.url)), user_handle_known = \(passkey.handle != nil)
                WHERE credential_id = \(passkey.id) AND user_id = \(id)
                """)
        }
        try audit.record(.importAccount, about: id, detail: "user handles corrected: \(correction.changedCount)")
    }

    func store(_ retired: RetiredIDs) throws {
        let rows = retired.users.map { "('user', \($0))" as SQL } + retired.credentials.map { "('credential', \($0))" }
        for chunk in rows.chunks {
            try database.execute("INSERT IGNORE INTO retired (kind, id_hash) VALUES \(list: chunk)")
        }
        for chunk in retired.names.chunks { try database.reservedNames.add(chunk) }
    }

    private func userRow(_ record: AccountRecord) -> SQL {
        let (account, names) = (record.account, record.uniqueNames)
        return """
            (\(account.id), \(account.id.key), \(account.username), \(names.username), \
            \(account.displayName), \(account.credo), \(record.createdAt), \(record.isDisabled), \
            \(record.importedHandle.map(Base64.url)), \(account.email), \(names.email), \
            \(account.isEmailVerified), \(account.externalID), \(record.lastUsedAt), \(record.openedByHelpdeskAt), \
            \(account.personalName.given), \(account.personalName.family), \(account.site.column))
            """
    }

    private func passkeyRow(_ passkey: PasskeyRecord, of record: AccountRecord) -> SQL {
        """
        (\(record.account.id), \(passkey.id), \(passkey.publicKey), \(passkey.algorithm), \(passkey.name), \
        \(passkey.signCount), \(passkey.userVerified), \(passkey.backupEligible), \(passkey.backedUp), \
        \(passkey.aaguid), \(passkey.attestationFormat), \(passkey.attestationTrusted), \
        \(passkey.transports.json.text), \(passkey.createdAt ?? record.createdAt ?? now), \(passkey.lastUsedAt), \
        \(passkey.useCount), \(passkey.userHandle.map(Base64.url)), \(passkey.isHandleKnown))
        """
    }
}
