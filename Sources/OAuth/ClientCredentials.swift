import LatchkeyWire

/// Who an app says it is, by `client_secret_basic`, `client_secret_post` or, with no secret, `none`.
package struct ClientCredentials: Sendable, Equatable {
    package let id: String
    package let secret: String?

    /// `authorization` is the request's header of that name.
    package init(authorization: String?, form: Parameters) throws(OAuthError) {
        let formID = try form.optional("client_id")
        let formSecret = try form.optional("client_secret")
        guard let basic = AuthorizationHeader.credentials(in: authorization, scheme: "basic") else {
            guard let formID else { throw OAuthError(.invalidClient, "The request does not say which app it is from.") }
            id = formID
            secret = formSecret
            return
        }
        // RFC 6749 §2.3.1: both halves are form-encoded before they are joined.
        let halves = Base64.decode(basic)?
            .split(separator: UInt8(ascii: ":"), maxSplits: 1, omittingEmptySubsequences: false)
            .compactMap { PercentEncoding.decode($0, plus: .space) }
        guard let halves, halves.count == 2 else {
            throw OAuthError(.invalidClient, "The Authorization header is not base64 of client_id:client_secret.")
        }
        guard formSecret == nil else {
            throw OAuthError(.invalidRequest, "Send the secret in the Authorization header or in the body, not both.")
        }
        guard formID?.isIdentical(toText: halves[0]) != false else {
            throw OAuthError(.invalidRequest, "The Authorization header and client_id name different apps.")
        }
        id = halves[0]
        secret = halves[1].isEmpty ? nil : halves[1]
    }
}

package enum AuthorizationHeader {
    /// What follows the scheme, or nil if the header has another. Give `scheme` in lower case.
    package static func credentials(in header: String?, scheme: String) -> String? {
        guard let words = header?.utf8.split(separator: UInt8(ascii: " "), maxSplits: 1), words.count == 2,
            String(decoding: words[0], as: UTF8.self).asciiLowercased == scheme
        else { return nil }
        return String(decoding: words[1], as: UTF8.self).trimmed
    }
}
