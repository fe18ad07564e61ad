import Apps
import LatchkeyWire
import OAuth
import Settings

/// The options of `latchkey apps` that describe an app. Each is nil if it was not given.
struct AppOptions {
    private static let gate: Option = Option(
        "gate", value: "ORIGIN", help: "The host to put behind the gate, as in https://wiki.example.com")
    private static let site: Option = Option(
        "site", value: "ORIGIN", help: "An origin of a site that has its own users, or of its Android app")
    private static let rpID: Option = Option(
        "rp-id", value: "DOMAIN", help: "What a site's passkeys are for; by default its first origin's host")
    private static let redirectURI: Option = Option(
        "redirect-uri", value: "URL", help: "Where the app receives a sign-in, exactly as it will ask")
    private static let group: Option = Option(
        "group", value: "NAME", help: "Whose members may sign in; '*' is everyone")
    private static let logoutURI: Option = Option(
        "logout-uri", value: "URL", help: "Where the app may send people after signing out; '' for nowhere")
    private static let backchannelLogoutURI: Option = Option(
        "backchannel-logout-uri", value: "URL", help: "Where the app is told that someone is signed out; '' for nowhere"
    )
    private static let claim: Option = Option(
        "claim", value: "GROUP:NAME=JSON", help: "A claim for that group's members; '' for none")
    private static let url: Option = Option("url", value: "URL", help: "Where the account page links to")
    private static let name: Option = Option("name", value: "NAME", help: "With update: rename it")

    private static let tokens: Switch = Switch("tokens", "Let personal tokens open its gated host")
    private static let device: Switch = Switch("device", "Let people sign in with an approval from another device")

    static let forAdding: [Option] = [
        site, rpID, gate, redirectURI, group, logoutURI, backchannelLogoutURI, .allowPlainHTTP, claim, url,
        tokens.on, tokens.off, device.on, device.off,
    ]
    static let all: [Option] = forAdding + [name]

    private let newName: String?
    private let siteOrigins: [String]?
    private let rpID: String?
    private let groups: [String]?
    private let gates: [WebOrigin]?
    private let redirectURIs: [RedirectURI]?
    private let logoutURIs: [RedirectURI]?
    private let backchannelLogoutURIs: [ReceiverURL]?
    private let claims: [GroupClaim]?
    private let urls: [RedirectURI]?
    private let takesTokens: Bool?
    private let allowsOtherDevice: Bool?

    init(_ arguments: Arguments) throws(UsageError) {
        newName = arguments.value(Self.name)?.trimmed
        let names = arguments.values(Self.group).flatMap {
            $0.unicodeScalars.split(separator: ",", omittingEmptySubsequences: false)
        }
        groups = arguments.has(Self.group) ? Set(names.map { String($0).trimmed }).sorted() : nil
        let origins = arguments.values(Self.site).flatMap { $0.split(separator: ",").map(String.init) }
        siteOrigins = arguments.has(Self.site) ? origins : nil
        rpID = arguments.value(Self.rpID)
        gates = try Self.gates(in: arguments)
        redirectURIs = try Self.uris(Self.redirectURI, in: arguments)
        logoutURIs = try Self.uris(Self.logoutURI, in: arguments)
        backchannelLogoutURIs = try Self.backchannelLogoutURIs(in: arguments)
        claims = try Self.claims(in: arguments)
        urls = try Self.uris(Self.url, in: arguments)
        takesTokens = try Self.tokens.value(in: arguments)
        allowsOtherDevice = try Self.device.value(in: arguments)
    }

    func newSettings(named name: String) throws -> AppSettings {
        guard gates != nil || redirectURIs != nil || siteOrigins != nil else {
            throw UsageError(
                "Give --gate ORIGIN to put the app behind the gate, or --redirect-uri URL if it speaks OpenID Connect. "
                    + "Its manual may call that the callback URL. For a site with its own users, give --site ORIGIN.")
        }
        guard let groups = groups ?? siteOrigins.map({ _ in [] }) else {
            throw UsageError("Say who may sign in: --group NAME, or --group '*' for everyone.")
        }
        var settings = AppSettings(name: name, groups: groups)
        try apply(to: &settings)
        return settings
    }

    func apply(to settings: inout AppSettings) throws {
        if siteOrigins != nil || rpID != nil {
            settings.site = try SiteDefinition(
                origins: siteOrigins ?? settings.site?.origins ?? [], rpID: rpID ?? settings.site?.rpID)
        }
        if let newName { settings.name = newName }
        if let groups { settings.groups = groups }
        if let gates { settings.gate = gates.first }
        if let redirectURIs { settings.redirectURIs = redirectURIs }
        if let logoutURIs { settings.logoutURIs = logoutURIs }
        if let backchannelLogoutURIs { settings.backchannelLogoutURI = backchannelLogoutURIs.first }
        if let claims { settings.claims = claims }
        if let urls { settings.url = urls.last }
        if let takesTokens { settings.takesTokens = takesTokens }
        if let allowsOtherDevice { settings.allowsOtherDevice = allowsOtherDevice }
    }

    private static func gates(in arguments: Arguments) throws(UsageError) -> [WebOrigin]? {
        guard let text = arguments.value(gate)?.trimmed else { return nil }
        guard arguments.values(gate).count == 1 else { throw UsageError("An app has one host. Add an app for each.") }
        do {
            return text.isEmpty ? [] : [try WebOrigin(text)]
        } catch {
            throw UsageError("--gate \(text.clipped(to: 200)) cannot be used. \(error)")
        }
    }

    private static func backchannelLogoutURIs(in arguments: Arguments) throws(UsageError) -> [ReceiverURL]? {
        guard let text = arguments.value(backchannelLogoutURI)?.trimmed else {
            guard arguments.has(.allowPlainHTTP) else { return nil }
            throw UsageError("--allow-plain-http goes with --backchannel-logout-uri.")
        }
        guard arguments.values(backchannelLogoutURI).count == 1 else {
            throw UsageError("An app has one --backchannel-logout-uri.")
        }
        return text.isEmpty ? [] : [try arguments.receiverURL(text)]
    }

    private static func claims(in arguments: Arguments) throws(UsageError) -> [GroupClaim]? {
        guard arguments.has(claim) else { return nil }
        var claims: [GroupClaim] = []
        for text in arguments.values(claim).map(\.trimmed) where !text.isEmpty {
            do {
                claims.append(try GroupClaim(text))
            } catch {
                throw UsageError("--claim \(text.clipped(to: 200)) cannot be used. \(error)")
            }
        }
        return claims
    }

    private static func uris(_ option: Option, in arguments: Arguments) throws(UsageError) -> [RedirectURI]? {
        guard arguments.has(option) else { return nil }
        var uris: [RedirectURI] = []
        for text in arguments.values(option).map(\.trimmed) where !text.isEmpty {
            guard text.firstRange(of: ",http") == nil else {
                throw UsageError("Repeat --\(option.name) for each address, instead of joining them with commas.")
            }
            do {
                let uri = try RedirectURI(text)
                if !uris.contains(uri) { uris.append(uri) }
            } catch {
                throw UsageError("--\(option.name) \(text.clipped(to: 200)) cannot be used. \(error)")
            }
        }
        return uris
    }
}
