import Accounts
import MariaDB

/// Makes, lists and removes keys. Only the command line may, so that a stolen key or session cannot outlive its removal
/// by making another key.
package struct KeyChanges: AdministrativeService {
    package static let roles: [Role] = [.admin, .backend, .reader]

    let administrator: Administrator

    /// `app` is for a backend key. Only the first key of `default` may leave it out, so that two sites never share users
    /// by oversight.
    package func add(named name: String, role: Role, groups: Set<GroupName>, app: String? = nil) throws -> KeySecret {
        try requireCommandLine()
        guard GroupName.fitOneAccount(groups.map(\.text)) else { throw AdministrationError.tooManyGroups }
        return try database.transaction {
            let site = try app.flatMap(work.sites.site(namedBy:))
            if role == .backend, app == nil,
                try database.keys.all().contains(where: { $0.appID == SiteID.default.text && $0.name != name })
            {
                throw AdministrationError.keyNeedsApp
            }
            guard
                let secret = try database.keys.insert(
                    named: name, role: role, groups: groups.map(\.text).sorted(), site: site?.id, at: now)
            else { throw AdministrationError.keyNameTaken(name) }
            try work.audit.record(
                .createKey, about: nil, detail: "\(name) (\(role))" + (site.map { " for \($0.name)" } ?? ""))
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
