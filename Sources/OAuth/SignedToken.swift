import LatchkeyCrypto
import LatchkeyWire

/// A JWT in compact form, signed with RS256. Its claims can be read only by verifying it.
package struct SignedToken: Sendable {
    package let keyID: String
    private let signedBytes: [UInt8]
    private let payload: [UInt8]
    private let signature: [UInt8]

    /// Nil unless it has three parts, and a header that names RS256 and a key.
    package init?(_ text: String) {
        let bytes = Array(text.utf8)
        let texts = bytes.split(separator: UInt8(ascii: "."), maxSplits: 3, omittingEmptySubsequences: false)
        let parts = texts.compactMap { Base64.decode(String(decoding: $0, as: UTF8.self)) }
        guard texts.count == 3, parts.count == 3, let header = try? JSON(parsing: parts[0]),
            header["alg"]?.string == "RS256", let keyID = header["kid"]?.string
        else { return nil }
        self.keyID = keyID
        signedBytes = Array(bytes[..<texts[1].endIndex])
        payload = parts[1]
        signature = parts[2]
    }

    package static func sign(_ claims: JSON, as type: String = "JWT", with key: RSASigningKey, id: String)
        throws(SigningError) -> String
    {
        let header: JSON = ["alg": "RS256", "typ": type, "kid": id]
        let signed = Base64.url(header.bytes) + "." + Base64.url(claims.bytes)
        return signed + "." + Base64.url(try key.sign(Array(signed.utf8)))
    }

    /// Nil unless `key` signed them. Whether they have expired is left to the caller.
    package func claims(verifiedBy key: JSONWebKey) -> JSON? {
        guard let verifier = KeyMaterial(modulus: key.modulus, exponent: key.exponent).flatMap(PublicKey.init),
            verifier.verifies(signature, of: signedBytes, scheme: .rsaPKCS1(.sha256))
        else { return nil }
        return try? JSON(parsing: payload)
    }
}
