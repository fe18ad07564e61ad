import LatchkeyCrypto
import LatchkeyWire

/// A PKCE challenge (RFC 7636): the SHA-256 of a verifier that only the app which began the sign-in knows.
package struct CodeChallenge: Sendable, Equatable {
    private static let verifierLengths: ClosedRange<Int> = 43...128

    package let hash: [UInt8]

    package init(hash: [UInt8]) { self.hash = hash }

    /// Nil if the request has no challenge.
    init?(in parameters: Parameters) throws(OAuthError) {
        let method = try parameters.optional("code_challenge_method")
        guard let text = try parameters.optional("code_challenge") else {
            guard method == nil else { throw OAuthError(.invalidRequest, "code_challenge is missing.") }
            return nil
        }
        guard method == "S256" else {
            throw OAuthError(
                .invalidRequest, "code_challenge_method must be S256.", expected: "S256", received: method ?? "plain")
        }
        guard let hash = Base64.decode(text), hash.count == 32, Base64.url(hash) == text else {
            throw OAuthError(.invalidRequest, "code_challenge must be a SHA-256 hash in base64url, without padding.")
        }
        self.hash = hash
    }

    /// A verifier with no challenge is refused too: it shows that someone removed the challenge on the way
    /// (RFC 9700 §4.8).
    package static func check(_ verifier: String?, against challenge: CodeChallenge?) throws(OAuthError) {
        switch (challenge, verifier) {
        case (nil, nil):
            return
        case (nil, _?):
            throw OAuthError(.invalidGrant, "code_verifier is given, but the code was issued without a code_challenge.")
        case (_?, nil):
            throw OAuthError(.invalidGrant, "code_verifier is missing, and the code was issued with a code_challenge.")
        case (let challenge?, let verifier?):
            let isUnreserved = PercentEncoding.encode(verifier).isIdentical(toText: verifier)
            guard verifierLengths.contains(verifier.utf8.count), isUnreserved else {
                throw OAuthError(.invalidGrant, "code_verifier must be 43 to 128 of the characters A-Z a-z 0-9 - . _ ~")
            }
            guard ConstantTime.equal(SHA256.hash(Array(verifier.utf8)), challenge.hash) else {
                throw OAuthError(.invalidGrant, "code_verifier does not match the code_challenge.")
            }
        }
    }
}
