import Accounts
import Administration
import FoundationEssentials
import LatchkeyWire
import MariaDB
import OAuth
import Settings

/// Why an app could not be added or changed.
package enum AppRegistryError: ExplainedError {
    case notFound(String)
    case nameTaken(String)
    case idTaken(String)
    case hostTaken(String)
    /// A declaration leaves out the apps with these names.
    case undeclared([String])
    case tooMany
    case hasNoSecret

    package var explanation: Explanation {
        switch self {
        case .notFound(let text): (404, "unknown_app", "No app has the name or client id \"\(text)\".")
        case .nameTaken(let name): (409, "app_name_taken", "An app is already called \"\(name)\".")
        case .idTaken(let id): (409, "app_id_taken", "An app already has the client id \(id).")
        case .undeclared(let names):
            (
                409, "undeclared_apps",
                "These apps are not declared, so they would be removed: \(names.joined(separator: ", ")). Nothing is changed."
            )
        case .hostTaken(let host):
            (
                409, "app_host_taken",
                "Another app has the host \(host). Everything on a host is one app, whatever its port."
            )
        case .tooMany: (409, "too_many_apps", "There can be \(AppLimits.apps) apps. Remove one first.")
        case .hasNoSecret: (409, "public_app", "Only an OpenID app that is not public has a secret.")
        }
    }
}

/// Adds, changes and removes apps. Settings that cannot be used throw `InvalidValue`.
package struct AppRegistry: Service {
    package let work: Work

    package init(_ administrator: Administrator) throws(Refusal) {
        try administrator.require(.changeApps)
        work = administrator.work
    }

    /// In the order of their names, and then `default` if it is in use and no site.
    package func all() throws -> [App] {
        let apps = try database.apps.all()
        guard !apps.contains(where: { $0.settings.isDefaultSite }), try database.sites.isDefaultInUse() else {
            return apps
        }
        return apps + [.implicitDefault]
    }

    /// `reference` is a client id or a name.
    package func find(_ reference: String) throws -> App {
        do {
            return try database.apps.app(reference)
        } catch AppRegistryError.notFound where reference == SiteID.default.text {
            return .implicitDefault
        }
    }

    /// The id and the secret are random unless they are given. The secret is returned this once: only its hash is kept.
    package func add(
        _ settings: AppSettings, isPublic: Bool, id: ClientID? = nil, secret chosen: AppSecret? = nil
    ) throws -> (app: App, secret: String?) {
        let settings = try settings.validated(isPublic: isPublic, under: policy)
        let id = try id ?? (settings.isDefaultSite ? ClientID(SiteID.default.text) : nil)
        let secret = isPublic ? nil : chosen ?? AppSecret()
        let app = App(
            id: (id ?? ClientID()).text, settings: settings, secretHash: secret?.hash, createdAt: now,
            registration: .random(in: 1 ... .max))
        try database.transaction {
            guard try database.apps.count() < AppLimits.apps else { throw AppRegistryError.tooMany }
            try checkSiteRules(for: app.id, settings, replacing: nil)
            try claiming(settings, for: app.id) { try database.apps.insert(app) }
            try recordRPID(of: app.id, settings)
            if settings.isDefaultSite { try work.sites.handManagedAccountsToDefault() }
            try work.audit.record(.addApp, about: nil, detail: summary(of: settings), app: app.id)
        }
        return (app, settings.isOpenID ? secret?.text : nil)
    }

    package func update(_ reference: String, _ change: (inout AppSettings) throws -> Void) throws -> App {
        try withLocked(reference) { app in
            var settings = app.settings
            try change(&settings)
            if app.isImplicitDefault {
                guard settings.isDefaultSite else { throw InvalidValue("The app default can only be made a site.") }
                return try add(settings, isPublic: false).app
            }
            settings = try settings.validated(isPublic: app.isPublic, under: policy)
            guard settings.isOpenID || !app.settings.isOpenID else {
                throw InvalidValue("An OpenID app keeps a redirect URI. To end its tokens, remove it and add it again.")
            }
            try checkSiteRules(for: app.id, settings, replacing: app.settings)
            if app.settings.allowsOtherDevice, !settings.allowsOtherDevice { try endDeviceSessions(at: app) }
            try claiming(settings, for: app.id) { try database.apps.update(app.id, to: settings) }
            try recordRPID(of: app.id, settings)
            if !Set(app.settings.groups).isSubset(of: settings.groups) {
                try database.appSessions.tellApps(of: .excluded(byApp: app.id))
            }
            try work.audit.record(.updateApp, about: nil, detail: summary(of: settings), app: app.id)
            return try find(app.id)
        }
    }

    /// The old secret stops working at once. Tokens are of no use at the token endpoint without the new one.
    package func replaceSecret(of reference: String, with chosen: AppSecret? = nil) throws -> (
        app: App, secret: String?
    ) {
        try withLocked(reference) { app in
            guard app.settings.isOpenID, !app.isPublic else { throw AppRegistryError.hasNoSecret }
            let secret = chosen ?? AppSecret()
            try database.apps.setSecret(of: app.id, hash: secret.hash)
            try work.audit.record(.replaceAppSecret, about: nil, detail: app.name, app: app.id)
            return (app, secret.text)
        }
    }

    package func remove(_ reference: String) throws -> App {
        try withLocked(reference) { app in
            guard app.id != SiteID.default.text else {
                throw InvalidValue("The app default cannot be removed. Remove its keys.")
            }
            if app.settings.site != nil { try work.sites.removeKeys(of: SiteID(app.id)) }
            try database.apps.delete(app.id)
            try work.audit.record(.removeApp, about: nil, detail: app.name, app: app.id)
            return app
        }
    }

    /// They would stop working anyway. Deleting them has an OpenID app told, so that it ends its own sessions too.
    private func endDeviceSessions(at app: App) throws {
        let sessions = try database.rows(
            "SELECT s.id, s.user_id FROM usersession s JOIN app a ON a.device_term = s.device_term WHERE a.id = \(app.id)"
        ) { (id: try $0.next(SessionID.self), owner: try $0.next(UserID.self)) }
        for session in sessions {
            try database.users.lock(session.owner)
            try database.sessions.delete(session.id, of: session.owner)
        }
    }

    private func withLocked<Result>(_ reference: String, _ body: (App) throws -> Result) throws -> Result {
        try database.transaction {
            let id = try find(reference).id
            try database.apps.lock(id)
            return try body(try find(id))
        }
    }

    /// Commands find an app by its name or its id, so one app's name cannot be another's id.
    private func claiming(_ settings: AppSettings, for id: String, _ write: () throws -> Void) throws {
        if let other = try database.apps.find(name: id), other.id != id { throw AppRegistryError.nameTaken(other.name) }
        if let other = try database.apps.find(id: settings.name), other.id != id {
            throw AppRegistryError.idTaken(other.id)
        }
        do {
            try write()
        } catch let error as DatabaseError where error.kind == .duplicate(key: "PRIMARY") {
            throw AppRegistryError.idTaken(id)
        } catch let error as DatabaseError where error.kind == .duplicate(key: "name") {
            throw AppRegistryError.nameTaken(settings.name)
        } catch let error as DatabaseError where error.kind == .duplicate(key: "gate_host") {
            throw AppRegistryError.hostTaken(settings.gate?.host ?? "")
        }
    }

    private func summary(of settings: AppSettings) -> String {
        let facts: [String?] = [
            settings.site.map { "site at \($0.origins.joined(separator: " ")) for \($0.rpID ?? "")" }
                ?? "groups \(settings.groups.joined(separator: ","))", settings.gate.map { "gates \($0)" },
            settings.isOpenID ? "redirects to \(settings.redirectURIs.map(\.description).joined(separator: " "))" : nil,
            settings.takesTokens ? "takes tokens" : nil, settings.allowsOtherDevice ? "allows other devices" : nil,
            settings.backchannelLogoutURI.map { "tells \($0.origin) of sign-outs" },
            settings.claims.isEmpty ? nil : "claims " + settings.claims.map(\.description).joined(separator: " "),
        ]
        return "\(settings.name): " + facts.compactMap(\.self).joined(separator: "; ")
    }
}
