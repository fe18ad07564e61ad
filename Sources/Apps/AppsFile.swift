import LatchkeyWire
import OAuth
import Posix
import Settings

/// An app as a file declares it.
package struct DeclaredApp: Sendable {
    let id: ClientID
    let settings: AppSettings
    let isPublic: Bool
    /// Nil leaves the secret of an app that exists as it is.
    let secret: AppSecret?
}

/// A JSON file that declares every app. docs/guides/keep-apps-in-a-file.md describes it.
package struct AppsFile {
    private struct Entry: Decodable {
        enum CodingKeys: String, CodingKey, CaseIterable {
            case clientId, name, groups, gate, redirectUris, logoutUris, backchannelLogoutUri, allowPlainHttp, url
            case secretFile, `public`, site, rpId, tokens, device
        }

        let clientId: String
        let name: String
        let groups: [String]?
        let site: [String]?
        let rpId: String?
        let gate: String?
        let redirectUris: [String]?
        let logoutUris: [String]?
        let backchannelLogoutUri: String?
        let allowPlainHttp: Bool?
        let url: String?
        let secretFile: String?
        let tokens: Bool?
        let device: Bool?
        let `public`: Bool?
    }

    package static let memberNames: [String] = Entry.CodingKeys.allCases.map(\.rawValue) + ["claims"]
    private static let sizeLimit: Int = 4 << 20

    package private(set) var apps: [DeclaredApp] = []

    package init(path: String) throws(InvalidValue) {
        let folder = path.lastIndex(of: "/").map { String(path[...$0]) } ?? ""
        let document = try Self.naming(path) { try JSON(parsing: Array(Self.text(at: path).utf8)) }
        guard let entries = document["apps"]?.array, document.members?.count == 1 else {
            throw InvalidValue(#"\#(path) must be an object with one member, the list "apps"."#)
        }
        for (index, entry) in entries.enumerated() {
            let label = entry["clientId"]?.string ?? "number \(index + 1)"
            let app = try Self.naming("\(path), app \(label.clipped(to: 128))") {
                try Self.declaredApp(entry, secretsIn: folder)
            }
            guard !apps.contains(where: { $0.id.text == app.id.text }) else {
                throw InvalidValue("\(path) has two apps with the clientId \(app.id.text).")
            }
            apps.append(app)
        }
    }

    /// `folder` is where the paths of secret files begin. Without one, none may be named.
    static func declaredApp(_ json: JSON, secretsIn folder: String?) throws -> DeclaredApp {
        let known = memberNames.filter { folder != nil || $0 != "secretFile" }
        if let stray = json.members?.first(where: { !known.contains($0.name) })?.name {
            let hint = stray.nearest(in: known).map { " Did you mean \($0)?" } ?? ""
            throw InvalidValue("\(stray.clipped(to: 100)) is not known.\(hint)")
        }
        var plain = json
        plain["claims"] = nil
        let entry = try plain.decode(Entry.self)
        var settings = AppSettings(name: entry.name, groups: entry.groups ?? [])
        if entry.site?.isEmpty == false || entry.rpId != nil {
            settings.site = try Self.naming("site") { try SiteDefinition(origins: entry.site ?? [], rpID: entry.rpId) }
        }
        settings.takesTokens = entry.tokens == true
        settings.allowsOtherDevice = entry.device == true
        settings.gate = try Self.naming("gate") { try entry.gate.map(WebOrigin.init) }
        settings.redirectURIs = try Self.naming("redirectUris") { try (entry.redirectUris ?? []).map(RedirectURI.init) }
        settings.logoutURIs = try Self.naming("logoutUris") { try (entry.logoutUris ?? []).map(RedirectURI.init) }
        settings.url = try Self.naming("url") { try entry.url.map(RedirectURI.init) }
        settings.backchannelLogoutURI = try Self.naming("backchannelLogoutUri") {
            try entry.backchannelLogoutUri.map { try ReceiverURL($0, allowingPlainHTTP: entry.allowPlainHttp == true) }
        }
        settings.claims = try Self.naming("claims") { try Self.claims(in: json["claims"] ?? [:]) }
        let secret = try Self.naming("secretFile") {
            try entry.secretFile.map {
                try AppSecret(chosen: Self.text(at: $0.hasPrefix("/") ? $0 : (folder ?? "") + $0).trimmed)
            }
        }
        return DeclaredApp(
            id: try ClientID(entry.clientId), settings: settings, isPublic: entry.public == true, secret: secret)
    }

    private static func claims(in json: JSON) throws -> [GroupClaim] {
        let wrongShape = InvalidValue(#"Write them by group, as in {"admins": {"role": "admin"}}."#)
        guard let groups = json.members else { throw wrongShape }
        return try groups.flatMap { group in
            guard let claims = group.value.members else { throw wrongShape }
            return try claims.map { try GroupClaim(group: group.name, name: $0.name, value: $0.value) }
        }
    }

    private static func text(at path: String) throws -> String {
        let bytes = try Files.read(path, limit: sizeLimit).trimmingPrefix("\u{FEFF}".utf8)
        guard let text = String(validatingUTF8Bytes: bytes) else { throw InvalidValue("Save it as UTF-8.") }
        return text
    }

    /// Says where an error was found.
    private static func naming<Value>(_ place: String, _ read: () throws -> Value) throws(InvalidValue) -> Value {
        do {
            return try read()
        } catch {
            throw InvalidValue("\(place): \(error)")
        }
    }
}
