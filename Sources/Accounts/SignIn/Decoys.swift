import LatchkeyCrypto
import LatchkeyWire
import PasskeyVerifier

/// Made-up passkeys for names that have no account, so that a sign-in does not tell a stranger which names have one.
struct Decoys: Sendable {
    /// A P-256 key, as COSE, whose private half was not kept. A response that names a decoy is checked against it, and
    /// so fails as one that names a real passkey does. It opens nothing.
    static let publicKey: [UInt8] =
        Base64.decode(
            "pQECAyYgASFYIGC4x--G94yr_CPEDdw13tH74pQvRayl6KNsJgG_e1JzIlggvsY2Oq7nKOcAXbwJhY-s2ZAH8HnMAo9QUPYmbmIjfIQ")
        ?? []

    /// Each id ends in a tag over its start, by which it is recognised later.
    private static let startSize: Int = 8

    private let key: HMACKey

    init(key: HMACKey) { self.key = key }

    /// They are the same each time, and vary as real ones do.
    func passkeys(forUsername name: String, of site: SiteID? = nil) throws -> [CredentialDescriptor] {
        let seed = key.tag(Array("\(Self.scope(site))name:\(Username.key(of: name))".utf8))
        return try (1...(seed[0] < 192 ? 1 : 2)).map { index in
            let start = Array(key.tag(seed + [UInt8(index)]).prefix(Self.startSize))
            let id = try CredentialID(id(startingWith: start, size: [16, 20, 32][Int(seed[index]) % 3], of: site))
            return CredentialDescriptor(id: id, transports: seed[3] < 192 ? ["hybrid", "internal"] : [])
        }
    }

    /// Elsewhere than at its own site, a decoy is as unknown as a real passkey is.
    func include(_ given: CredentialID, of site: SiteID?) -> Bool {
        let bytes = given.bytes
        return bytes.count >= 2 * Self.startSize
            && ConstantTime.equal(
                bytes, id(startingWith: Array(bytes.prefix(Self.startSize)), size: bytes.count, of: site))
    }

    private static func scope(_ site: SiteID?) -> String { site.map { "site:\($0.text):" } ?? "" }

    /// The tag covers the size, so that a decoy which is cut short is as unknown as a real id would be.
    private func id(startingWith start: [UInt8], size: Int, of site: SiteID?) -> [UInt8] {
        start + key.tag(Array("\(Self.scope(site))id:\(size):".utf8) + start).prefix(size - Self.startSize)
    }
}
