import Accounts
import LatchkeyWire
import MariaDB

/// One thing that making the registry match a declaration did.
package struct AppChange: Sendable, JSONConvertible {
    package enum Kind: String, Sendable {
        case added, updated, removed
    }

    package let kind: Kind
    package let app: App
    /// What an update changed, by the names that `apps show --json` uses.
    package var members: [String] = []

    package var json: JSON { ["change": kind.rawValue, "clientId": app.id, "name": app.name, "members": members] }
}

extension AppRegistry {
    /// Rolls a trial's transaction back.
    private struct Trial: Error {
        let changes: [AppChange]
    }

    /// Makes the registry hold exactly these apps, or changes nothing. A removal loses the app's secret and signs
    /// nobody out of it, so it is refused unless `mayRemove` is set.
    package func match(_ declared: [DeclaredApp], mayRemove: Bool) throws -> [AppChange] {
        try database.transaction {
            let others = try database.apps.all().filter { app in !declared.contains { $0.id.text == app.id } }
            guard mayRemove || others.isEmpty else { throw AppRegistryError.undeclared(others.map(\.name)) }
            let removals = try others.map { AppChange(kind: .removed, app: try remove($0.id)) }
            // Updates come before additions, which may need the names and hosts that they free.
            let existing = Set(try database.apps.all().map(\.id))
            let ordered =
                declared.filter { existing.contains($0.id.text) } + declared.filter { !existing.contains($0.id.text) }
            return try removals + ordered.compactMap(bringAbout)
        }
    }

    /// What `match` would do if it might remove.
    package func tryMatching(_ declared: [DeclaredApp]) throws -> [AppChange] {
        do {
            return try database.transaction { throw Trial(changes: try match(declared, mayRemove: true)) }
        } catch let trial as Trial {
            return trial.changes
        }
    }

    private func bringAbout(_ declared: DeclaredApp) throws -> AppChange? {
        do {
            let takesSecret = declared.settings.isOpenID && !declared.isPublic
            guard takesSecret || declared.secret == nil else {
                throw InvalidValue("Only an OpenID app that is not public has a secretFile.")
            }
            let existing = try database.apps.find(id: declared.id.text)
            guard !takesSecret || declared.secret != nil || existing?.settings.isOpenID == true else {
                throw InvalidValue("A new OpenID app needs a secretFile, or must be public.")
            }
            if let existing { return try update(existing, to: declared) }
            return AppChange(kind: .added, app: try add(declared).app)
        } catch let error as InvalidValue {
            throw InvalidValue("App \(declared.id.text): \(error)")
        }
    }

    private func update(_ app: App, to declared: DeclaredApp) throws -> AppChange? {
        guard app.isPublic == declared.isPublic else {
            throw InvalidValue(
                "An app cannot become or stop being public. Remove it first, or give it another clientId.")
        }
        let wanted = try declared.settings.validated(isPublic: app.isPublic, under: policy)
        var members = wanted.differences(from: app.settings)
        if !members.isEmpty { _ = try update(app.id) { $0 = wanted } }
        if let secret = declared.secret, !app.hasSecret(secret.text) {
            _ = try replaceSecret(of: app.id, with: secret)
            members.append("secret")
        }
        return members.isEmpty ? nil : AppChange(kind: .updated, app: try find(app.id), members: members)
    }
}
