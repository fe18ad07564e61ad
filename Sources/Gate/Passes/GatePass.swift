import LatchkeyCrypto
import LatchkeyWire

/// The value of a gated host's cookie: the id of its row, then a secret. It opens that host, and nothing else.
struct GatePass {
    static let idSize: Int = 16

    let bytes: [UInt8]

    /// The secret comes from the browser's cookie on Latchkey's host, so tabs that sign in at once all get the same pass, although the
    /// database holds only its hash. The cookie cannot be worked out from it.
    init(id: [UInt8], for app: GatedApp, from cookie: String) {
        bytes = id + HMACKey(Array(cookie.utf8)).tag(Array("gate pass".utf8) + id + app.scope.bytes)
    }

    init?(_ text: String) {
        guard let bytes = Base64.decode(text), bytes.count == Self.idSize + 32 else { return nil }
        self.bytes = bytes
    }

    var id: [UInt8] { Array(bytes.prefix(Self.idSize)) }
    var text: String { Base64.url(bytes) }

    func hash(in scope: GateScope) -> [UInt8] { SHA256.hash(bytes + scope.bytes) }
}

/// A pass, as a request brought it.
struct ShownPass {
    let pass: GatePass
    /// Whether its cookie had the name for HTTPS.
    let isSecure: Bool
}
