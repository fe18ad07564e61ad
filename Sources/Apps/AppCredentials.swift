import LatchkeyCrypto
import LatchkeyWire
import OAuth

/// What an app is called in protocols and addresses.
package struct ClientID: Sendable {
    package let text: String

    package init(_ text: String) throws(InvalidValue) {
        let beginsPlainly = text.first.map { $0.isLetter || $0.isNumber } == true
        guard text.isUnreserved, beginsPlainly, text.utf8.count <= AppLimits.idLength else {
            throw InvalidValue(
                "A client id has 1 to \(AppLimits.idLength) of the characters A-Z a-z 0-9 - . _ ~, and begins with a "
                    + "letter or a digit.")
        }
        self.text = text
    }

    init() { text = Hex.encode(SecureRandom.bytes(16)) }
}

/// An app's secret. Only a quick hash of it is stored, so one that an operator chooses must be long and random.
package struct AppSecret: Sendable {
    package let text: String

    package init(chosen text: String) throws(InvalidValue) {
        guard text.isUnreserved, AppLimits.secretLengths.contains(text.utf8.count) else {
            let lengths = AppLimits.secretLengths
            throw InvalidValue(
                "A secret has \(lengths.lowerBound) to \(lengths.upperBound) of the characters A-Z a-z 0-9 - . _ ~. "
                    + "Make one with: openssl rand -hex 32")
        }
        self.text = text
    }

    init() { text = OpaqueToken(.appSecret).text }

    var hash: [UInt8] { Self.hash(of: text) }

    fileprivate static func hash(of text: String) -> [UInt8] {
        OpaqueToken(text, kind: .appSecret)?.hash ?? SHA256.hash(Array(text.utf8))
    }
}

extension App {
    package func hasSecret(_ text: String) -> Bool {
        secretHash.map { ConstantTime.equal($0, AppSecret.hash(of: text)) } ?? false
    }
}

extension String {
    /// Such text is the same whether or not a client form-encodes it, as RFC 6749 §2.3.1 asks and many do not.
    fileprivate var isUnreserved: Bool { PercentEncoding.encode(self).isIdentical(toText: self) }
}
