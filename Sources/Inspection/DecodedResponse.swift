import LatchkeyCrypto
import LatchkeyWire
import PasskeyVerifier

extension InspectionCase {
    /// Whatever can be decoded of the response, whether or not it verifies.
    var decodedSections: [Section] {
        let envelope: [Section.Row] = [
            ("id", (credential["id"] ?? credential["rawId"] ?? credential["credentialId"])?.string),
            ("user handle", responseBytes("userHandle").map { CBOR.bytes($0).summary }),
            ("transports", credential["response"]?["transports"]?.text),
        ]
        return [
            Section("Response", envelope), Section("Client data", clientDataRows),
            Section("Authenticator data", authenticatorData?.rows ?? []),
            Section("Attestation statement", attestationObject.map(Self.statementRows) ?? []),
        ]
    }

    private var clientDataRows: [Section.Row] {
        guard let bytes = responseBytes("clientDataJSON") else { return [] }
        guard let members = (try? JSON(parsing: bytes, loneSurrogates: .replace))?.members else {
            return [("undecoded", String(decoding: bytes, as: UTF8.self))]
        }
        return members.map { ($0.name.clipped(to: 40), $0.value.string ?? $0.value.text) }
    }

    private static func statementRows(_ object: CBOR) -> [Section.Row] {
        let parts = (object["attStmt"]?.array ?? []).flatMap(statementRows)
        let members = (object["attStmt"]?.entries ?? []).flatMap { entry -> [Section.Row] in
            switch (entry.key.text, entry.value) {
            case ("alg", .integer(let number)): [("alg", algorithmName(number))]
            case ("x5c", .array(let certificates)): certificates.enumerated().map { ("x5c[\($0)]", describe($1)) }
            default: [((entry.key.text ?? entry.key.summary).clipped(to: 40), entry.value.summary)]
            }
        }
        return [("format", object["fmt"]?.text)] + members + parts
    }

    private static func describe(_ item: CBOR) -> String {
        guard let certificate = item.bytes.flatMap(Certificate.init(der:)) else { return "not a certificate" }
        return "\(certificate.subject.summary); issued by \(certificate.issuer.summary); valid \(certificate.validity)"
    }
}

private func algorithmName(_ number: Int) -> String {
    "\(COSEAlgorithm(rawValue: number)?.name ?? "unknown") (\(number))"
}

extension AuthenticatorData {
    fileprivate var rows: [Section.Row] {
        let names: KeyValuePairs<String, Flags> = [
            "UP": .userPresent, "UV": .userVerified, "BE": .backupEligible, "BS": .backedUp,
            "AT": .attestedCredentialData, "ED": .extensionData,
        ]
        let key = credential.flatMap { try? CBOR(decoding: $0.publicKey, of: .publicKey) }
        return [
            ("RP ID hash", Hex.encode(rpIDHash)),
            ("flags", names.map { "\($0)=\(flags.contains($1) ? 1 : 0)" }.joined(separator: " ")),
            ("counter", String(signCount)), ("AAGUID", credential?.aaguid.description),
            ("credential id", credential.map { Base64.url($0.id) }),
            ("algorithm", key?[3]?.integer.map(algorithmName)), ("public key", key?.summary),
            ("extensions", extensions?.summary),
        ]
    }
}

extension CBOR {
    /// Like RFC 8949's diagnostic notation, with long byte strings reduced to their length.
    fileprivate var summary: String {
        switch self {
        case .integer(let value): String(value)
        case .bytes(let bytes): bytes.count <= 64 ? "h'\(Hex.encode(bytes))'" : "(\(bytes.count) bytes)"
        case .text(let text): JSON.string(text).text
        case .array(let items): "[\(items.map(\.summary).joined(separator: ", "))]"
        case .map(let entries): "{\(entries.map { "\($0.key.summary): \($0.value.summary)" }.joined(separator: ", "))}"
        case .opaque(let bytes):
            [[0xf4]: "false", [0xf5]: "true", [0xf6]: "null"][bytes] ?? "CBOR \(Hex.encode(bytes))"
        }
    }
}
