import LatchkeyWire

/// The origins whose pages may use a visitor's session cookie and read our answers.
///
/// These are only the web origins that the operator listed. Passkey responses may name more (`signedOrigins`): an
/// Apple app signs `https://RP_ID`, but a page at that address must not act for a signed-in visitor.
package struct BrowserOrigins: Sendable {
    private let origins: [String]

    init(_ origins: [WebOrigin]) { self.origins = origins.map(\.description) }

    /// Whether the value of an `Origin` header is exactly one of them.
    package func allows(_ header: String) -> Bool {
        origins.contains(where: header.isIdentical(toText:))
    }
}
