import Accounts
import MariaDB

/// Makes, lists and removes keys. Only the command line may, so that a stolen key or session cannot outlive its removal
/// by making another key.
package struct KeyChanges: AdministrativeService {
    package static let roles: [Role] = [.admin, .backend, .reader]

    let administrator: Administrator

    package func add(named name: String, role: Role, groups: Set<GroupName>) throws -> KeySecret {
        try requireCommandLine()
        guard GroupName.fitOneAccount(groups.map(\.text)) else { throw AdministrationError.tooManyGroups }
        return try database.transaction {
            guard
                let secret = try database.keys.insert(
                    named: name, role: role, groups: groups.map(\.text).sorted(), at: now)
            else { throw AdministrationError.keyNameTaken(name) }
            try work.audit.record(.createKey, about: nil, detail: "\(name) (\(role))")
            return secret
        }
    }

    package func all() throws -> [APIKey] {
        try requireCommandLine()
        return try database.keys.all()
    }

    /// The links and invitations that the key made go with it. Returns the key as it was.
    package func remove(named name: String) throws -> APIKey {
        try requireCommandLine()
        return try database.transaction {
            guard let key = try database.keys.key(named: name) else { throw AdministrationError.unknownKey(name) }
            try database.keys.delete(key.id)
            try database.grants.deleteAll(madeBy: key)
            try work.audit.record(.removeKey, about: nil, detail: "\(key.name) (\(key.role))")
            return key
        }
    }

    private func requireCommandLine() throws(Refusal) {
        guard administrator.identity == .command else { throw .forbidden("Keys come only from the command line.") }
    }
}
