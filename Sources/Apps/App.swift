import Accounts
import FoundationEssentials
import LatchkeyWire
import OAuth
import Settings

/// Anything that Latchkey signs people in to.
package struct App: Sendable {
    package let id: String
    package let settings: AppSettings
    /// Nil for a public app, which runs on a person's device and so can keep no secret. An app that is only gated has a
    /// secret that nobody was told.
    package let secretHash: [UInt8]?
    package let createdAt: Date
    /// Tells it from a removed app that had the same id, whose tokens may not have been swept yet.
    package let registration: Int

    package var name: String { settings.name }
    package var isPublic: Bool { secretHash == nil }

    /// The address for people to open: the one that was given, or else the front page of its host.
    package var homeURL: String? {
        let origin = settings.gate?.description ?? settings.redirectURIs.first(where: \.isHTTPS)?.origin
        return settings.url?.description ?? origin.map { $0 + "/" }
    }

    /// What a proxy other than Latchkey's nginx asks about each request. Nil unless the app is gated.
    package func forwardAuthURL(under site: Settings) -> String? {
        settings.gate.map { _ in "\(site.origins[0])/.latchkey/forward/\(PercentEncoding.encode(id))" }
    }

    /// What the operator should know if anyone on the internet can sign in to this app.
    package func strangerWarning(under site: Settings) -> (problem: String, fix: String)? {
        guard settings.groups.contains("*"), site.signup == .open else { return nil }
        return (
            "\(name) admits everyone (*) and sign-up is open, so strangers can enter it with an id and a name of their "
                + "own choosing.",
            "Give the app a group, or set \(Key.signup.name)=invite."
        )
    }
}

extension App: JSONConvertible {
    /// As administrators see it.
    package var json: JSON {
        [
            "clientId": id, "name": name, "public": isPublic, "groups": settings.groups,
            "redirectUris": settings.redirectURIs.map(\.description),
            "logoutUris": settings.logoutURIs.map(\.description), "gate": settings.gate?.description, "url": homeURL,
            "backchannelLogoutUri": settings.backchannelLogoutURI?.description,
            "claims": settings.claims.map(\.description), "createdAt": isImplicitDefault ? nil : createdAt,
            "site": settings.site?.origins ?? [], "rpId": settings.site?.rpID,
            "tokens": settings.takesTokens, "device": settings.allowsOtherDevice,
        ]
    }
}
