import LatchkeyWire

/// An address that the server itself posts to: an app's back-channel logout URI, or a webhook.
package struct ReceiverURL: Sendable, Equatable, CustomStringConvertible {
    package let description: String
    /// What logs and events show, since some receivers keep a secret in the path.
    package let origin: String
    package let isPlainHTTP: Bool

    /// It obeys the rules of a web app's redirect URI, except that `allowingPlainHTTP` lets any host go without TLS.
    package init(_ text: String, allowingPlainHTTP: Bool) throws(InvalidValue) {
        isPlainHTTP = text.hasPrefix("http://")
        guard isPlainHTTP || text.hasPrefix("https://") else { throw InvalidValue("Begin it with https://.") }
        let secure = try RedirectURI(isPlainHTTP ? "https" + text.dropFirst("http".count) : text)
        guard allowingPlainHTTP || (try? RedirectURI(text)) != nil else {
            throw InvalidValue("Use https://, or allow plain HTTP for a receiver on a private network.")
        }
        description = text
        origin = (isPlainHTTP ? "http" : "https") + (secure.origin ?? "").dropFirst("https".count)
    }

    /// One that was checked when it was registered.
    package init(stored text: String) throws(InvalidValue) {
        try self.init(text, allowingPlainHTTP: true)
    }
}
