import Accounts
import LatchkeyWire
import OAuth
import Settings

/// What an operator says about an app. It is gated, or speaks OpenID Connect, or both. Or it is a site.
package struct AppSettings: Sendable {
    private static let answerNames: [String] = ["code", "state", "iss", "error", "error_description"]

    package var name: String
    /// Whose members may sign in. `*` is every account that is not managed.
    package var groups: [String]
    /// The host that the gate closes for this app.
    package var gate: WebOrigin?
    /// Set for a site with its own users, which has no groups.
    package var site: SiteDefinition?
    package var redirectURIs: [RedirectURI] = []
    package var logoutURIs: [RedirectURI] = []
    /// Where the app is told that a session has ended.
    package var backchannelLogoutURI: ReceiverURL?
    package var claims: [GroupClaim] = []
    /// Where the account page links to.
    package var url: RedirectURI?
    /// Whether a personal token opens its gated host.
    package var takesTokens: Bool = false
    /// Whether someone may enter it with an approval from another device.
    package var allowsOtherDevice: Bool = false

    package init(name: String, groups: [String]) {
        self.name = name
        self.groups = groups
    }

    package var isOpenID: Bool { !redirectURIs.isEmpty }

    /// The members that differ, by their names in JSON.
    func differences(from other: AppSettings) -> [String] {
        let sameness: KeyValuePairs<String, Bool> = [
            "name": name == other.name, "groups": groups == other.groups, "gate": gate == other.gate,
            "redirectUris": redirectURIs == other.redirectURIs, "logoutUris": logoutURIs == other.logoutURIs,
            "backchannelLogoutUri": backchannelLogoutURI == other.backchannelLogoutURI,
            "claims": claims == other.claims, "url": url == other.url,
            "site": site?.origins == other.site?.origins, "rpId": site?.rpID == other.site?.rpID,
            "tokens": takesTokens == other.takesTokens, "device": allowsOtherDevice == other.allowsOtherDevice,
        ]
        return sameness.filter { !$0.value }.map { $0.key }
    }

    /// The settings as they are stored, with each group once and in its normal spelling.
    func validated(isPublic: Bool, under policy: Policy) throws(InvalidValue) -> AppSettings {
        var settings = self
        settings.groups = Set(try groups.map(GroupName.orEveryone)).sorted()
        settings.site = try validatedSite(under: policy)
        try settings.validate(isPublic: isPublic, under: policy)
        return settings
    }

    private func validate(isPublic: Bool, under policy: Policy) throws(InvalidValue) {
        guard (1...AppLimits.nameLength).contains(name.unicodeScalars.count), name == name.trimmed.printable else {
            throw InvalidValue("An app's name has 1 to \(AppLimits.nameLength) characters, and no control characters.")
        }
        guard site != nil || (1...AppLimits.groups).contains(groups.count) else {
            throw InvalidValue("An app has 1 to \(AppLimits.groups) groups.")
        }
        guard gate != nil || isOpenID || site != nil else {
            throw InvalidValue("An app needs a gated host or a redirect URI, or must be a site.")
        }
        if let gate, policy.isSigningHost(gate.host) {
            throw InvalidValue(
                "Pages on \(gate.host) may use people's passkeys, so it cannot be a gated host. Give the app a host "
                    + "of its own, or take this one out of \(Key.origins.name).")
        }
        guard gate != nil || !takesTokens else { throw InvalidValue("Only an app with a gated host takes tokens.") }
        guard site == nil || !allowsOtherDevice else {
            throw InvalidValue("A site has no sign-in from another device.")
        }
        try validateOpenID(isPublic: isPublic)
    }

    private func validateOpenID(isPublic: Bool) throws(InvalidValue) {
        guard isOpenID || (!isPublic && logoutURIs.isEmpty && backchannelLogoutURI == nil && claims.isEmpty) else {
            throw InvalidValue("Only an app with a redirect URI can be public, or have logout URIs or claims.")
        }
        guard redirectURIs.count <= AppLimits.uris, logoutURIs.count <= AppLimits.uris else {
            throw InvalidValue("An app has up to \(AppLimits.uris) redirect URIs, and as many logout URIs.")
        }
        guard (claims.column ?? "").utf8.count <= AppLimits.claimBytes else {
            throw InvalidValue("An app's claims can take \(AppLimits.claimBytes) bytes in all.")
        }
        if let name = (redirectURIs + logoutURIs).flatMap(\.queryNames).first(where: Self.answerNames.contains) {
            throw InvalidValue("An address cannot have \(name) in its query, because the answer adds that parameter.")
        }
    }
}
