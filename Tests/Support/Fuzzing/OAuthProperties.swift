import LatchkeyCrypto
import LatchkeyWire
import OAuth

/// What must hold of the OpenID provider's parsers for any input.
enum OAuthProperties {
    static let registered: [String] = ["https://app.example/cb?a=1", "http://127.0.0.1/cb", "com.example.app:/cb"]
    static let request: String =
        "response_type=code&scope=openid+email&nonce=%C3%A9&prompt=login&max_age=60&latchkey_checked_after=1&x=1"
        + "&code_challenge=E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM&code_challenge_method=S256"
    static let signedToken: String = key.flatMap { try? SignedToken.sign(claims, with: $0, id: "key") } ?? ""

    private static let key: RSASigningKey? = try? RSASigningKey.generate()
    private static let claims: JSON = ["sub": "alice", "aud": "app"]

    static func redirectGoesWhereItWasRegistered(_ bytes: [UInt8]) -> Bool {
        let text = String(decoding: bytes, as: UTF8.self)
        guard let uri = try? RedirectURI(text) else { return true }
        let isAccepted = registered.contains { (try? RedirectURI($0))?.matches(uri, anyLoopbackPort: true) == true }
        let port = text.dropFirst("http://127.0.0.1:".count).dropLast("/cb".count)
        let isOtherPort = text == "http://127.0.0.1:\(port)/cb" && port.allSatisfy(\.isNumber)
        return Array(uri.description.utf8) == bytes && (!isAccepted || registered.contains(text) || isOtherPort)
    }

    /// Also that an error's description has only the characters that OAuth allows.
    static func requestSurvivesTheSignInPage(_ bytes: [UInt8]) -> Bool {
        let parameters: Parameters
        let first: AuthorizationRequest
        do {
            parameters = try Parameters(parsing: bytes)
            first = try AuthorizationRequest(parameters, requiresPKCE: true)
        } catch {
            return error.description.utf8.allSatisfy { (0x20...0x7e).contains($0) && !#""\"#.utf8.contains($0) }
        }
        let carried = Array(parameters.keeping(AuthorizationRequest.parameterNames).encoded.utf8)
        guard carried.count <= Parameters.sizeLimit else { return true }
        return first.challenge != nil
            && (try? AuthorizationRequest(Parameters(parsing: carried), requiresPKCE: true)) == first
    }

    static func credentialsSurviveRewriting(_ bytes: [UInt8]) -> Bool {
        let read = { (header: String) in try? ClientCredentials(authorization: header, form: Parameters([:])) }
        _ = read(String(decoding: bytes, as: UTF8.self))
        guard let first = read("Basic " + Base64.standard(bytes)) else { return true }
        let rewritten = PercentEncoding.encode(first.id) + ":" + PercentEncoding.encode(first.secret ?? "")
        return read("basic " + Base64.standard(Array(rewritten.utf8))) == first
    }

    /// Also that no event would quote it.
    static func tokenHasOneSpelling(_ bytes: [UInt8]) -> Bool {
        let text = String(decoding: bytes, as: UTF8.self)
        let recorded = OAuthError(.invalidRequest, "", received: text).received ?? ""
        guard let token = OpaqueToken(text) else { return true }
        return Array(token.text.utf8) == bytes && recorded.firstRange(of: text.suffix(20)) == nil
    }

    static func onlySignedClaimsAreRead(_ bytes: [UInt8]) -> Bool {
        guard let key else { return false }
        let text = String(decoding: bytes, as: UTF8.self)
        let read = SignedToken(text)?.claims(verifiedBy: JSONWebKey(of: key))
        return read == claims || (read == nil && text != signedToken)
    }
}
