import LatchkeyWire

/// Who is asking, as far as a request shows.
package struct Caller: Sendable {
    /// An operator's command, which has no address.
    package static let command: Caller = Caller(
        address: "", userAgent: "latchkey command", requestID: nil, actor: .command)

    package let address: String
    package let userAgent: String
    package let requestID: String?
    /// Whether the request carried `Origin`.
    package var isBrowser: Bool = false
    /// The value of that header, if it is one of ours.
    package var origin: String?
    /// The site that has the origin in that header, if one does.
    package var site: RegisteredSite?
    /// The cookie that ties a ceremony to the client that began it.
    package var binding: [UInt8]?
    /// Unchecked.
    package var sessionCookie: SessionSecret?
    package var browserMarks: [BrowserMark] = []
    /// Nil unless the caller is administering.
    package internal(set) var actor: EventActor?

    package init(address: String, userAgent: String, requestID: String?, actor: EventActor? = nil) {
        self.actor = actor
        self.address = address.clipped(to: 45)
        self.userAgent = userAgent.printable.clipped(to: 255)
        self.requestID = requestID?.clipped(to: 64)
    }
}
