import Accounts
import HTTP
import LatchkeyCrypto
import LatchkeyWire
import PasskeyVerifier
import Settings

/// The settings that shape cookies.
final class CookieSettings: Sendable {
    let isAlwaysSecure: Bool
    let bindingSeconds: Int
    let sessionSeconds: Int

    init(_ settings: Settings) {
        // The origins count as well as the request, because TLS may end in front of nginx.
        isAlwaysSecure = settings.origins.allSatisfy(\.isSecure)
        bindingSeconds = settings.challengeSeconds + 3600
        sessionSeconds = settings.sessionSeconds
    }
}

extension Settings {
    /// What a browser on the first origin calls the session cookie.
    package var sessionCookieName: String { Cookies.Name.session.text(secure: origins[0].isSecure) }
}

/// The cookies that a request brought, and the headers that change them.
package struct Cookies {
    fileprivate enum Name {
        case binding, session, recent, known

        /// On HTTPS the prefixes keep a subdomain, or a page served over HTTP, from planting these cookies.
        func text(secure: Bool) -> String {
            switch self {
            case .binding: secure ? "__Host-latchkey_client" : "latchkey_client"
            case .session: secure ? "__Host-latchkey_session" : "latchkey_session"
            case .recent: secure ? "__Host-latchkey_recent" : "latchkey_recent"
            case .known: secure ? "__Host-latchkey_known" : "latchkey_known"
            }
        }
    }

    private static let bindingSize: Int = 32
    private static let recentCount: Int = 5
    /// The newest credential id is always kept; older ones while the cookie stays under this size.
    private static let recentSize: Int = 600
    /// The longest that browsers allow.
    private static let recentSeconds: Int = 400 * 86_400

    package private(set) var session: SessionSecret?
    private let received: [(name: String, value: String)]
    private let settings: CookieSettings
    private let isSecure: Bool

    init(of request: Request, _ settings: CookieSettings) {
        self.settings = settings
        received = request.values(of: "HTTP_COOKIE").flatMap(CookieHeader.parse)
        isSecure = settings.isAlwaysSecure || request["HTTPS"] == "on"
        session = value(.session).flatMap(SessionSecret.init)
    }

    var binding: [UInt8]? { value(.binding).flatMap(Base64.decode).flatMap { $0.count == Self.bindingSize ? $0 : nil } }

    /// Keeps the value that the client has, so that its other open ceremonies can still be finished.
    func bindingOrNew() -> [UInt8] { binding ?? SecureRandom.bytes(Self.bindingSize) }

    /// The passkeys that this client last registered or used, newest first.
    package var recentCredentials: [CredentialID] {
        let ids = value(.recent)?.split(separator: ".").prefix(Self.recentCount) ?? []
        return ids.compactMap { Base64.decode(String($0)).flatMap { try? CredentialID($0) } }
    }

    /// Of the accounts that last had a session here, newest first.
    var browserMarks: [BrowserMark] {
        value(.known)?.split(separator: ".").prefix(Self.recentCount).compactMap(BrowserMark.init) ?? []
    }

    /// The values of the `Set-Cookie` headers that make a change.
    func headers(for change: CookieChange) -> [String] {
        switch change {
        case .bind(let options):
            guard options.mode == .cookie else { return [] }
            return [header(.binding, Base64.url(options.binding), seconds: settings.bindingSeconds)]
        case .startSession(let signedIn):
            guard let cookie = signedIn.cookie else { return [] }
            return [
                header(.session, cookie.text, seconds: settings.sessionSeconds),
                recentHeader(adding: signedIn.credentialID), knownHeader(adding: signedIn.browserMark),
            ]
        case .endSession(let id):
            return session?.sessionID == id ? [header(.session, "", seconds: 0)] : []
        case .remember(let id):
            return session == nil ? [] : [recentHeader(adding: id)]
        }
    }

    private func recentHeader(adding id: CredentialID) -> String {
        var value = id.base64URL
        for older in recentCredentials.filter({ $0 != id }).prefix(Self.recentCount - 1).map(\.base64URL)
        where value.utf8.count + older.utf8.count < Self.recentSize {
            value += "." + older
        }
        return header(.recent, value, seconds: Self.recentSeconds)
    }

    private func knownHeader(adding mark: BrowserMark) -> String {
        let marks = [mark] + browserMarks.filter { !$0.matches(mark) }.prefix(Self.recentCount - 1)
        return header(.known, marks.map(\.text).joined(separator: "."), seconds: Self.recentSeconds)
    }

    private func value(_ name: Name) -> String? {
        let wanted = name.text(secure: isSecure)
        return received.first { $0.name == wanted }?.value
    }

    private func header(_ name: Name, _ value: String, seconds: Int) -> String {
        CookieHeader.setting(name.text(secure: isSecure), to: value, for: seconds, secure: isSecure)
    }
}
