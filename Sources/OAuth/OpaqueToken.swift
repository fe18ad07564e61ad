import LatchkeyCrypto
import LatchkeyWire

/// A code, an access token, a refresh token, a personal token or a secret. Only its hash is stored.
///
/// It is a prefix that tells its kind, then in base64url the id of its row and 32 random bytes. A refresh token has 32
/// more between them, which stay the same when it is rotated.
package struct OpaqueToken: Sendable {
    package enum Kind: String, Sendable, CaseIterable {
        case code = "lkc_"
        case access = "lka_"
        case refresh = "lkr_"
        case appSecret = "lks_"
        case personal = "lkp_"
        case device = "lkd_"

        fileprivate var size: Int { OpaqueToken.idSize + (self == .refresh ? 2 : 1) * OpaqueToken.randomSize }
    }

    package static let idSize: Int = 16
    private static let randomSize: Int = 32

    package let kind: Kind
    private let bytes: [UInt8]

    /// A new token whose id begins with `idPrefix`. The rest of the id is random.
    package init(_ kind: Kind, idPrefix: [UInt8] = []) {
        self.init(kind, beginning: idPrefix.prefix(Self.idSize))
    }

    private init(_ kind: Kind, beginning: ArraySlice<UInt8>) {
        self.kind = kind
        bytes = beginning + SecureRandom.bytes(kind.size - beginning.count)
    }

    package init?(_ text: String) {
        guard let kind = Kind.allCases.first(where: { text.utf8.starts(with: $0.rawValue.utf8) }) else { return nil }
        let digits = String(decoding: text.utf8.dropFirst(kind.rawValue.utf8.count), as: UTF8.self)
        guard let bytes = Base64.decode(digits), bytes.count == kind.size, Base64.url(bytes) == digits else {
            return nil
        }
        self.kind = kind
        self.bytes = bytes
    }

    package init?(_ text: String, kind: Kind) {
        guard let token = OpaqueToken(text), token.kind == kind else { return nil }
        self = token
    }

    package var text: String { kind.rawValue + Base64.url(bytes) }
    /// Finds the token's row. It is no secret.
    package var id: [UInt8] { Array(bytes.prefix(Self.idSize)) }
    package var hash: [UInt8] { SHA256.hash(bytes) }

    package func matches(_ storedHash: [UInt8]?) -> Bool {
        storedHash.map { ConstantTime.equal($0, hash) } ?? false
    }

    /// The same for every refresh token of one sign-in. So one row can tell a token that was once valid, whose reuse
    /// ends the chain, from a forged one, which must not.
    package var chainHash: [UInt8] { SHA256.hash(bytes.dropLast(Self.randomSize)) }

    /// The next refresh token of the chain.
    package func rotated() -> OpaqueToken {
        OpaqueToken(kind, beginning: bytes.dropLast(Self.randomSize))
    }
}
