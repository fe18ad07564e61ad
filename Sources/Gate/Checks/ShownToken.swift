import HTTP
import LatchkeyWire
import OAuth

/// A personal token, as a request brought it. Anything else in `Authorization` is the app's own business.
struct ShownToken {
    let token: OpaqueToken
    /// A browser remembers a password, and then sends it whichever page asks, as it does a cookie.
    let isPassword: Bool

    init?(in request: Request) {
        guard let header = request["HTTP_AUTHORIZATION"] else { return nil }
        let password = AuthorizationHeader.credentials(in: header, scheme: "basic").flatMap(Base64.decode).map {
            String(decoding: $0.split(separator: UInt8(ascii: ":")).last ?? [], as: UTF8.self)
        }
        // A token that is pasted, or read from a file, often brings a space or a line end along.
        guard let text = password?.trimmed ?? request.bearerToken, let token = OpaqueToken(text, kind: .personal)
        else { return nil }
        self.token = token
        isPassword = password != nil
    }
}
