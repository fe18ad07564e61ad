import LatchkeyWire

/// An Android app and one of the keys it is signed with.
package struct AndroidApp: Sendable, Equatable {
    package let packageName: String
    private let certificateHash: [UInt8]

    init(_ text: String) throws(InvalidValue) {
        let parts = text.split(separator: "=").map { String($0).trimmed }
        guard parts.count == 2, parts[0].isAppIdentifier,
            let hash = Hex.decode(parts[1].filter { $0 != ":" }), hash.count == 32
        else {
            throw InvalidValue(
                "Write package=fingerprint, as in com.example.app=AB:CD:…, with all 32 bytes of the signing "
                    + "certificate's SHA-256.")
        }
        packageName = parts[0]
        certificateHash = hash
    }

    /// Upper-case hexadecimal with colons, the only spelling that Digital Asset Links accepts.
    package var fingerprint: String {
        certificateHash.map { Hex.encode([$0]).uppercased() }.joined(separator: ":")
    }

    /// What the app's passkey responses give as their origin.
    package var origin: String { "android:apk-key-hash:" + Base64.url(certificateHash) }
}

enum AppleApp {
    static func validated(_ text: String) throws(InvalidValue) -> String {
        let team = text.prefix { $0 != "." }
        guard text.isAppIdentifier, team.count < text.count, team == team.uppercased() else {
            throw InvalidValue("Write the team id, a dot and the bundle id, as in ABCDE12345.com.example.app.")
        }
        return text
    }
}

extension String {
    fileprivate var isAppIdentifier: Bool {
        split(separator: ".", omittingEmptySubsequences: false).allSatisfy { part in
            !part.isEmpty && part.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "-" || $0 == "_") }
        }
    }
}
