import LatchkeyWire
import OAuth

// An operation describes an app as the apps file does, except that it has no secret, and lists claims as answers do.

extension DeclaredApp {
    /// The client id is random unless the description has one.
    package init(new description: JSON) throws {
        try self.init(description, over: ["clientId": ClientID().text])
    }

    /// A member that `description` lacks comes from `defaults`. Empty text clears it.
    fileprivate init(_ description: JSON, over defaults: JSON) throws {
        var merged = defaults
        for member in (description.members ?? []).reversed() where member.value != .null {
            merged[member.name] = member.value == .string("") ? nil : member.value
        }
        let claims = try (merged["claims"] ?? .array([])).decode([String].self)
        merged["claims"] = nil
        let declared = try AppsFile.declaredApp(merged, secretsIn: nil)
        var settings = declared.settings
        settings.claims = try claims.map { try GroupClaim($0) }
        self.init(id: declared.id, settings: settings, isPublic: declared.isPublic, secret: nil)
    }
}

extension AppRegistry {
    package func add(_ declared: DeclaredApp) throws -> (app: App, secret: String?) {
        try add(declared.settings, isPublic: declared.isPublic, id: declared.id, secret: declared.secret)
    }

    /// Changes the members that `description` has.
    package func update(_ reference: String, describedBy description: JSON) throws -> App {
        try update(reference) { settings in
            let app = try find(reference)
            var changes = description
            changes["clientId"] = nil
            let declared = try DeclaredApp(changes, over: app.description(before: changes))
            guard declared.isPublic == app.isPublic else {
                throw InvalidValue("An app cannot become or stop being public. Remove it, and add it again.")
            }
            settings = declared.settings
        }
    }
}

extension App {
    fileprivate func description(before changes: JSON) -> JSON {
        var description = JSON.object((json.members ?? []).filter { AppsFile.memberNames.contains($0.name) })
        // The answer's `url` may be derived from the other members.
        description["url"] = settings.url?.description.json
        // Plain HTTP was allowed for the address that is stored, and for no other.
        description["allowPlainHttp"] = (changes["backchannelLogoutUri"] == nil).json
        return description
    }
}
