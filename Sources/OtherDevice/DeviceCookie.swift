import Endpoints
import HTTP
import LatchkeyWire
import OAuth
import Settings

/// The cookie in which a browser keeps the secret of the code that it shows. No address carries that secret, so nobody
/// can send their own approval to another's browser.
enum DeviceCookie {
    static func setting(_ secret: OpaqueToken, under settings: Settings) -> String {
        CookieHeader.setting(
            name(under: settings), to: secret.text, for: Int(DeviceLimits.codeLife),
            secure: settings.origins[0].isSecure)
    }

    fileprivate static func name(under settings: Settings) -> String {
        settings.origins[0].isSecure ? "__Host-latchkey_device" : "latchkey_device"
    }
}

extension RequestContext {
    /// The secret in this browser's cookie, unchecked.
    package var deviceSecret: OpaqueToken? {
        let name = DeviceCookie.name(under: settings)
        let cookie = request.values(of: "HTTP_COOKIE").flatMap(CookieHeader.parse).first { $0.name == name }
        return cookie.flatMap { OpaqueToken($0.value, kind: .device) }
    }
}
