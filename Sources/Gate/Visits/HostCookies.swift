import HTTP
import LatchkeyCrypto
import LatchkeyWire
import Settings

/// A random value that tells a browser which began a sign-in from all others.
struct HostMark {
    fileprivate var text: String = Base64.url(SecureRandom.bytes(16))

    init() {}

    fileprivate init?(_ text: String) {
        guard Base64.decode(text)?.count == 16 else { return nil }
        self.text = text
    }

    var hash: [UInt8] { SHA256.hash(Array(text.utf8)) }
}

/// Latchkey's cookies on a gated host. On HTTPS their prefix keeps any other host from planting one.
struct HostCookies {
    private static let passName: String = "latchkey_pass"
    private static let markName: String = "latchkey_b_"
    /// Long enough for a sign-in page that is left open over lunch.
    private static let markSeconds: Int = 4 * 3600

    private let received: [(name: String, value: String)]

    init(of request: Request) { received = request.values(of: "HTTP_COOKIE").flatMap(CookieHeader.parse) }

    /// The first under each name. Which name counts depends on the app, which is read together with the pass.
    var passes: [ShownPass] {
        [true, false].compactMap { isSecure in
            let name = Self.name(Self.passName, isSecure: isSecure)
            return received.first { $0.name == name }.flatMap { GatePass($0.value) }
                .map { ShownPass(pass: $0, isSecure: isSecure) }
        }
    }

    func marks(for origin: WebOrigin) -> [HostMark] {
        let prefix = Self.name(Self.markName, isSecure: origin.isSecure)
        return received.compactMap { $0.name.hasPrefix(prefix) ? HostMark($0.value) : nil }
    }

    /// Tabs that begin at the same moment each make a mark, so each mark has a name of its own.
    static func setting(_ mark: HostMark, on origin: WebOrigin) -> String {
        let name = name(markName + Hex.encode(mark.hash.prefix(4).map(\.self)), isSecure: origin.isSecure)
        return CookieHeader.setting(name, to: mark.text, for: markSeconds, secure: origin.isSecure)
    }

    static func setting(_ pass: GatePass?, for seconds: Int, on origin: WebOrigin) -> String {
        let name = name(passName, isSecure: origin.isSecure)
        return CookieHeader.setting(name, to: pass?.text ?? "", for: seconds, secure: origin.isSecure)
    }

    private static func name(_ name: String, isSecure: Bool) -> String { isSecure ? "__Host-" + name : name }
}
