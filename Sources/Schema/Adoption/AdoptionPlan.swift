import Accounts
import LatchkeyWire
import MariaDB
import PasskeyVerifier
import Transfer

/// What adopting the original four tables does to their rows. Making one only reads.
package struct AdoptionPlan: Sendable {
    package fileprivate(set) var accounts: Int = 0
    package fileprivate(set) var passkeys: Int = 0
    package fileprivate(set) var reencodedIDs: Int = 0
    package fileprivate(set) var trimmedKeys: Int = 0
    package fileprivate(set) var tidiedNames: Int = 0
    package fileprivate(set) var abandonedSignUps: Int = 0
    package fileprivate(set) var staleChallenges: Int = 0

    /// Nil if there are no rows to adopt. Throws a `SchemaError` that lists every conflict.
    init?(for database: Database) throws {
        let shape = try OriginalShape(of: database)
        // The first thing that a migration makes. Until then, the tables are as their owner left them.
        if !shape.has("schemaversion"), case let conflicts = shape.conflicts, !conflicts.isEmpty {
            throw SchemaError(conflicts)
        }
        guard OriginalShape.tables.allSatisfy(shape.has) else { return nil }

        var survey = Survey(plan: self)
        try database.snapshot {
            try OriginalUser.forEachPage(in: database, numbered: false) { page in
                for user in page { survey.inspect(user) }
            }
            try survey.inspectReferences(in: database)
            survey.plan.staleChallenges =
                try database.value(
                    "SELECT (SELECT COUNT(*) FROM userchallenge) + (SELECT COUNT(*) FROM userauthchallenge)") ?? 0
        }
        guard survey.conflicts.isEmpty else { throw SchemaError(survey.conflicts) }
        self = survey.plan
        guard accounts + abandonedSignUps + staleChallenges > 0 else { return nil }
    }
}

private struct Survey {
    var plan: AdoptionPlan
    var conflicts: [Conflict] = []
    var owners: [UniqueKey: UserID] = [:]

    mutating func inspect(_ user: OriginalUser) {
        guard !user.isAbandoned else { return plan.abandonedSignUps += 1 }
        plan.accounts += 1
        let (id, row) = (Conflict.literal(user.id.description), "user \(user.id)")
        if let other = owners.updateValue(user.id, forKey: .id(user.id)) {
            report(
                "\(row) and user \(other) are one id in two spellings.",
                fix: "Delete one of the two, with its rows in the other three tables.")
        }
        if user.id.description.isEmpty || user.id.description.unicodeScalars.contains(where: \.steersDisplay) {
            report("\(row) has an id that is empty or holds a control character.", fix: deletion(of: id))
        }
        let name = user.username.flatMap(Username.init(tidying:))
        if !(name?.text ?? "").isIdentical(toText: user.username ?? "") { plan.tidiedNames += 1 }
        if let name, let other = owners.updateValue(user.id, forKey: UniqueKey(.username, name.key.utf8)) {
            report(
                "\(row) and user \(other) both have a passkey and the username \"\(name.text)\".",
                fix: "Rename one: UPDATE user SET username = 'another name' WHERE id = \(id);")
        }
        if user.credentials.count > Limits.passkeysAfterRecovery {
            report(
                "\(row) has \(user.credentials.count) passkeys, and the limit is \(Limits.passkeysAfterRecovery).",
                fix: "Delete those that are not in use from usercredential.")
        }
        for credential in user.credentials { inspect(credential, of: user.id) }
    }

    private mutating func inspect(_ credential: OriginalUser.Credential, of owner: UserID) {
        plan.passkeys += 1
        let stored = credential.id.map(Conflict.literal) ?? "NULL"
        let row = "usercredential \(stored) of user \(owner)"
        let fix = deletion(of: Conflict.literal(owner.description), "BINARY credential_id <=> \(stored) LIMIT 1")
        if let id = credential.id.flatMap(CredentialID.init(foreign:)) {
            if id.base64URL != credential.id { plan.reencodedIDs += 1 }
            if let other = owners.updateValue(owner, forKey: UniqueKey(.credential, id.bytes)) {
                report("\(row) repeats a credential id of user \(other).", fix: fix)
            }
        } else {
            report("\(row) has a credential id that is missing or is not base64.", fix: fix)
        }
        do {
            let key = try CredentialPublicKey(foreign: credential.publicKey)
            if Base64.decodeWrapped(credential.publicKey)?.count ?? 0 > key.cose.count { plan.trimmedKeys += 1 }
        } catch {
            report("\(row) has an unreadable public key. \(error)", fix: fix)
        }
    }

    /// Passkeys with no user, and abandoned sign-ups that the operator's own tables refer to.
    mutating func inspectReferences(in database: Database) throws {
        let orphans: [String] = try database.column(
            "SELECT DISTINCT user_id FROM usercredential WHERE user_id NOT IN (SELECT id FROM user)")
        for id in orphans {
            report("usercredential refers to user \(id), which is missing.", fix: deletion(of: Conflict.literal(id)))
        }
        let references = try database.rows(
            """
            SELECT table_schema, table_name, column_name FROM information_schema.key_column_usage
            WHERE referenced_table_schema = DATABASE() AND referenced_table_name = 'user'
                AND referenced_column_name = 'id'
                AND NOT (table_schema = DATABASE() AND table_name IN (\(set: OriginalShape.tables)))
            """
        ) { (schema: try $0.next(String.self), table: try $0.next(String.self), column: try $0.next(String.self)) }
        for (schema, table, column) in references {
            let needed: [String] = try database.column(
                """
                SELECT id FROM user WHERE id NOT IN (SELECT user_id FROM usercredential)
                    AND id IN (SELECT o.\(identifier: column) FROM \(identifier: schema).\(identifier: table) o)
                """)
            for id in needed {
                report(
                    "user \(id) has no passkey and would be removed, but \(table).\(column) refers to it.",
                    fix: "Delete the rows of \(table) that refer to it, or drop that foreign key.")
            }
        }
    }

    private func deletion(of owner: String, _ condition: String? = nil) -> String {
        "Correct it, or give up the passkey: DELETE FROM usercredential WHERE user_id = \(owner)"
            + (condition.map { " AND \($0);" } ?? ";")
    }

    private mutating func report(_ problem: String, fix: String) {
        conflicts.append(Conflict(problem: problem, fix: fix))
    }
}
