import Accounts
import LatchkeyWire
import PasskeyVerifier
import Settings

/// What makes an app a site with its own users: who may sign its ceremonies, and for which domain.
package struct SiteDefinition: Sendable, Equatable {
    private static let androidPrefix: String = "android:apk-key-hash:"

    /// Web origins and Android apps' origins, as passkey responses spell them.
    package private(set) var origins: [String] = []
    /// Nil only before the registry has chosen it.
    package private(set) var rpID: String?

    package init(origins: [String], rpID: String?) throws(InvalidValue) {
        for text in origins.map(\.trimmed) {
            let origin = try Self.normalized(origin: text)
            if !self.origins.contains(origin) { self.origins.append(origin) }
        }
        guard let domain = rpID?.trimmed.lowercased() else { return }
        guard (try? WebOrigin("https://" + domain))?.host == domain else {
            throw InvalidValue("An RP ID is a bare domain such as example.com, with no scheme, port or path.")
        }
        self.rpID = domain
    }

    package var webOrigins: [WebOrigin] { origins.compactMap { try? WebOrigin($0) } }

    /// What no other app may have: the hosts, whatever their ports, and the Android origins.
    var places: [String] { origins.map { (try? WebOrigin($0))?.host ?? $0 } }

    /// The place, if any, that may also sign Latchkey's own ceremonies, and so could take people's accounts.
    func signingPlace(under policy: Policy) -> String? {
        places.first { policy.isSigningHost($0) || policy.relyingParty.origins.contains($0) }
    }

    /// The definition as it is stored. The RP ID is `usualRPID` or the first origin's host, unless one was given.
    func validated(usualRPID: String?, under policy: Policy) throws(InvalidValue) -> SiteDefinition {
        guard (1...AppLimits.uris).contains(origins.count) else {
            throw InvalidValue("A site has 1 to \(AppLimits.uris) origins.")
        }
        if let place = signingPlace(under: policy) {
            throw InvalidValue(
                "\(place) may use the passkeys of Latchkey's own accounts, so it cannot be a site. Give the site a host of "
                    + "its own, or take this one out of \(Key.origins.name) and the settings for native apps.")
        }
        guard let domain = rpID ?? usualRPID ?? webOrigins.first?.host else {
            throw InvalidValue("A site that has only Android origins needs an RP ID.")
        }
        guard domain == "localhost" || domain.contains("."), webOrigins.first?.isWithin(domain) != false else {
            throw InvalidValue(
                "The RP ID \(domain) must be the first web origin's host, or a domain above it that you own.")
        }
        var definition = self
        definition.rpID = domain
        return definition
    }

    private static func normalized(origin text: String) throws(InvalidValue) -> String {
        guard text.hasPrefix("android:") else {
            do {
                return try WebOrigin(text).description
            } catch {
                throw InvalidValue("\(text.printable.clipped(to: 200)) cannot be a site's origin. \(error)")
            }
        }
        guard text.hasPrefix(androidPrefix), let hash = Base64.decode(String(text.dropFirst(androidPrefix.count))),
            hash.count == 32
        else {
            throw InvalidValue(
                "An Android origin is \(androidPrefix) and the signing certificate's SHA-256 as base64url.")
        }
        return androidPrefix + Base64.url(hash)
    }
}

extension AppSettings {
    var isDefaultSite: Bool { site != nil && name == SiteID.default.text }

    /// The passkeys that `default` already has are for Latchkey's RP ID.
    func validatedSite(under policy: Policy) throws(InvalidValue) -> SiteDefinition? {
        guard let site else { return nil }
        guard gate == nil, !isOpenID, groups.isEmpty else {
            throw InvalidValue("A site has users of its own, so it has no groups, gated host or redirect URI.")
        }
        return try site.validated(usualRPID: isDefaultSite ? policy.relyingParty.id : nil, under: policy)
    }
}
