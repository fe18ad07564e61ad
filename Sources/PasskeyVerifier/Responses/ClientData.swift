import LatchkeyWire

/// What the browser or operating system says about a ceremony (§5.8.1). None of it is checked yet.
public struct ClientData: Sendable {
    /// `webauthn.create` or `webauthn.get`.
    public let type: String
    /// As it was sent: base64url text. Use it to find the ceremony that the response claims to finish.
    public let challenge: String
    /// The page or app that asked.
    public let origin: String
    /// Whether that page was framed by another origin.
    public let crossOrigin: Bool
    /// The page at the top of such frames, where the browser names it.
    public let topOrigin: String?

    package init(parsing bytes: [UInt8]) throws(VerificationError) {
        let json = try JSON(parsing: bytes, of: .clientData)
        func text(_ name: String) throws(VerificationError) -> String {
            guard let text = json[name]?.string else {
                throw Part.clientData.malformed("\(name) is missing or not text")
            }
            return text
        }
        type = try text("type")
        challenge = try text("challenge")
        origin = try text("origin")
        topOrigin = json["topOrigin"] == nil ? nil : try text("topOrigin")
        guard let crossOrigin = (json["crossOrigin"] ?? .bool(false)).bool else {
            throw Part.clientData.malformed("crossOrigin is not true or false")
        }
        self.crossOrigin = crossOrigin
    }
}

extension ClientData {
    var unframedOrigin: String? { crossOrigin || topOrigin != nil ? nil : origin }
}
