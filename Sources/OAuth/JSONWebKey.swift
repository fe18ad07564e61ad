import LatchkeyCrypto
import LatchkeyWire

/// The public half of an RSA signing key, as the key set publishes it (RFC 7517).
package struct JSONWebKey: Sendable, JSONConvertible {
    package let modulus: [UInt8]
    package let exponent: [UInt8]

    package init(modulus: [UInt8], exponent: [UInt8]) {
        self.modulus = modulus
        self.exponent = exponent
    }

    package init(of key: RSASigningKey) {
        self.init(modulus: key.modulus, exponent: key.exponent)
    }

    /// The key's RFC 7638 thumbprint.
    package var id: String {
        let members: JSON = ["e": Base64.url(exponent), "kty": "RSA", "n": Base64.url(modulus)]
        return Base64.url(SHA256.hash(members.bytes))
    }

    package var json: JSON {
        ["kty": "RSA", "use": "sig", "alg": "RS256", "kid": id, "n": Base64.url(modulus), "e": Base64.url(exponent)]
    }
}
