import Apps
import Deliveries
import FoundationEssentials
import LatchkeyWire
import OAuth
import OpenIDConnect
import Settings

/// What `latchkey apps` prints, for a person or as JSON.
struct AppViews {
    let settings: Settings
    let isJSON: Bool

    private var issuer: Issuer { Issuer(settings) }

    func printCredentials(of app: App, secret: String?) throws {
        guard !isJSON else {
            var json = addresses(of: app, addedTo: ["clientId": app.id])
            if app.settings.isOpenID { json["clientSecret"] = secret.json }
            return try Console.print(json.text)
        }
        let secretRows: [[String?]] = [["Client secret", secret ?? "none: a public app uses PKCE"]]
        var table = Table()
        try table.print(connection(of: app) + (app.settings.isOpenID ? secretRows : []))
        if secret != nil { Console.note("Paste these into \(app.name). The secret cannot be shown again.") }
        if app.settings.site != nil {
            Console.note("To give the site its key, run: latchkey keys add NAME --role backend --app \(app.id)")
        }
        if let gate = app.settings.gate {
            Console.note(
                "To serve \(gate.host) through the gate, run: latchkey nginx --install --app \(app.id) --upstream URL")
        }
    }

    func warn(about app: App) {
        if app.settings.isOpenID, !settings.isOpenIDProvider {
            Console.note(
                "The provider is off. Set \(Key.oidc.name)=true, restart the pool, and run: "
                    + "latchkey nginx --install && systemctl reload nginx")
        }
        if let warning = app.strangerWarning(under: settings) {
            Console.note("Warning: \(warning.problem) \(warning.fix)")
        }
    }

    func print(_ apps: [App]) throws {
        guard !isJSON else { return try Console.print(apps.json.text) }
        var table = Table("NAME", "CLIENT ID", "KIND", "GROUPS", "REDIRECT URIS", "GATED HOST")
        try table.print(
            apps.map {
                [
                    $0.name, $0.id, kind(of: $0), groups(of: $0), list($0.settings.redirectURIs),
                    $0.settings.gate?.description,
                ]
            })
    }

    func print(_ app: App, failures: [AppFailure], backlog: Backlog? = nil) throws {
        guard !isJSON else {
            var json = addresses(of: app, addedTo: app.json)
            json["failures"] = failures.json
            json["deliveries"] = backlog?.json
            return try Console.print(json.text)
        }
        let rest: [[String?]] = [
            ["Kind", kind(of: app)], ["Groups", groups(of: app)], ["URL", app.homeURL],
            ["Tokens", app.settings.takesTokens ? "on" : "off"],
            ["Another device", app.settings.allowsOtherDevice ? "on" : "off"],
        ]
        let uris: [[String?]] = [
            ["Redirect URIs", list(app.settings.redirectURIs)], ["Logout URIs", list(app.settings.logoutURIs)],
            [
                "Back-channel logout",
                app.settings.backchannelLogoutURI?.description ?? "none: close its sessions by hand",
            ],
            ["Sign-outs", backlog?.summary], ["Claims", app.settings.claims.map(\.description).joined(separator: " ")],
        ]
        var table = Table()
        try table.print([["Name", app.name]] + connection(of: app) + rest + (app.settings.isOpenID ? uris : []))
        if !failures.isEmpty { try Console.print("\nLatest failures (UTC):") }
        for failure in failures {
            try Console.print("\(failure.at.readable)  \(failure.code): \(failure.detail.printable)")
            if let expected = failure.expected { try Console.print("  expected  \(expected.printable)") }
            if let received = failure.received { try Console.print("  received  \(received.printable)") }
        }
    }

    func print(_ changes: [AppChange], isTrial: Bool) throws {
        for change in changes where change.kind != .removed { warn(about: change.app) }
        guard !isJSON else { return try Console.print((["changes": changes, "dryRun": isTrial] as JSON).text) }
        if changes.isEmpty { try Console.print("The registry already matches the file.") }
        for change in changes {
            let members = change.members.isEmpty ? "" : ": " + change.members.joined(separator: ", ")
            try Console.print("\(change.app.name) \(isTrial ? "would be" : "is") \(change.kind.rawValue)\(members).")
        }
    }

    func printRemoved(_ app: App) throws {
        var remark = app.settings.isOpenID ? "Its own sessions last until it next asks." : "Its host admits nobody."
        if app.settings.site != nil {
            remark =
                "Its keys are removed too. Its accounts stay, for a site with the same RP ID and --client-id \(app.id)."
        }
        try Console.print(isJSON ? app.json.text : "\(app.name) is removed. \(remark)")
    }

    func printKey(_ id: String, signingFrom time: Date, now: Date) throws {
        guard !isJSON else { return try Console.print((["keyId": id, "signsFrom": time] as JSON).text) }
        let when = time <= now ? "from now on" : "from \(time.readable) UTC, when apps will have fetched it"
        try Console.print("The key \(id) signs \(when).")
    }

    private func addresses(of app: App, addedTo members: JSON) -> JSON {
        var json = members
        if app.settings.isOpenID { json["issuer"] = issuer.description.json }
        if let rpID = app.settings.site?.rpID { json["rpId"] = rpID.json }
        if let url = app.forwardAuthURL(under: settings) { json["forwardAuth"] = url.json }
        return json
    }

    private func connection(of app: App) -> [[String?]] {
        if let site = app.settings.site {
            return [
                ["Origins", site.origins.joined(separator: " ")], ["RP ID", site.rpID],
                ["Script", settings.baseURL + "latchkey/forms.js"], ["Client ID", app.id],
            ]
        }
        let gated: [[String?]] = [
            ["Gated host", app.settings.gate?.description], ["Forward auth", app.forwardAuthURL(under: settings)],
        ]
        let openID: [[String?]] = [
            ["Issuer", issuer.description], ["Discovery URL", issuer.url(.discovery)],
            ["Scopes", Scopes.Scope.allCases.map(\.rawValue).joined(separator: " ")],
        ]
        return (app.settings.gate == nil ? [] : gated) + (app.settings.isOpenID ? openID : []) + [
            ["Client ID", app.id]
        ]
    }

    private func kind(of app: App) -> String {
        let kinds: [String?] = [
            app.settings.site.map { _ in "site" }, app.isImplicitDefault ? "backend" : nil,
            app.settings.gate.map { _ in "gated" },
            app.settings.isOpenID ? (app.isPublic ? "public" : "confidential") : nil,
        ]
        return kinds.compactMap(\.self).joined(separator: ",")
    }

    private func groups(of app: App) -> String { app.settings.groups.joined(separator: ",") }
    private func list(_ uris: [RedirectURI]) -> String { uris.map(\.description).joined(separator: " ") }
}
