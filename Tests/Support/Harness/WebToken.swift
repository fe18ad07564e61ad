import LatchkeyCrypto
import LatchkeyWire

/// An ID token or a logout token, as an app reads it.
package struct WebToken: Sendable {
    package let text: String

    package init(_ text: String) { self.text = text }

    package var header: JSON { (try? JSON(parsing: part(0))) ?? .null }
    package var claims: JSON { (try? JSON(parsing: part(1))) ?? .null }

    package func isSigned(byOneOf keys: [JSON]) -> Bool {
        guard let key = keys.first(where: { $0["kid"] == header["kid"] }),
            let modulus = key["n"]?.string.flatMap(Base64.decode),
            let exponent = key["e"]?.string.flatMap(Base64.decode)
        else { return false }
        let signed = Array(text.split(separator: ".").prefix(2).joined(separator: ".").utf8)
        return PublicKey(.rsa(modulus: modulus, exponent: exponent))?
            .verifies(part(2), of: signed, scheme: .rsaPKCS1(.sha256)) == true
    }

    private func part(_ index: Int) -> [UInt8] {
        text.split(separator: ".").dropFirst(index).first.flatMap { Base64.decode(String($0)) } ?? []
    }
}
