import Accounts
import LatchkeyWire
import PasskeyVerifier

extension PasskeyRecord {
    static let members: [String] = [
        "id", "publicKey", "algorithm", "name", "signCount", "userVerified", "backupEligible", "backedUp", "aaguid",
        "attestationFormat", "attestationTrusted", "transports", "createdAt", "lastUsedAt", "useCount", "userHandle",
        "userHandleKnown",
    ]

    /// `handleIsKnown` says whether the account's line settles the handle of a passkey that gives none.
    init(_ fields: Fields, ids: IDSpelling?, handleIsKnown: Bool) throws(InvalidValue) {
        let text = try fields.required("id", fields.text("id"))
        do {
            id = try IDSpelling.credentialID(text, spelled: ids)
        } catch {
            throw fields.problem("id", error.description)
        }
        userHandle = try fields.userHandle(isBase64: ids == .base64)
        let stated = try fields.flag("userHandleKnown")
        isHandleKnown = stated ?? (userHandle != nil || handleIsKnown)
        let key = try Self.key(fields)
        (publicKey, algorithm) = (Base64.url(key.cose), key.algorithm.name)
        name = try fields.text("name", limit: Limits.passkeyNameLength).flatMap { $0.isEmpty ? nil : $0 } ?? "Passkey"
        signCount = UInt32(try fields.number("signCount", upTo: Int(UInt32.max)) ?? 0)
        userVerified = try fields.flag("userVerified")
        (backupEligible, backedUp) = (try fields.flag("backupEligible"), try fields.flag("backedUp"))
        aaguid = try fields.value("aaguid", "a UUID") { $0.string.flatMap(AAGUID.init) }?.description
        attestationFormat = try fields.text("attestationFormat", limit: 32)
        attestationTrusted = try fields.flag("attestationTrusted") ?? false
        transports = try Self.transports(fields)
        (createdAt, lastUsedAt) = (try fields.time("createdAt"), try fields.time("lastUsedAt"))
        useCount = try fields.number("useCount", upTo: 1 << 53) ?? 0
    }

    /// An array, or names joined by commas as SQL tables often hold them.
    private static func transports(_ fields: Fields) throws(InvalidValue) -> [String] {
        let names = try fields.value("transports", "an array of up to 16 strings of at most 32 characters") {
            member -> [String]? in
            let names: [String?]? =
                member.string?.split(separator: ",").map { String($0).trimmed } ?? member.array?.map { $0.string }
            guard let names, names.count <= 16, names.allSatisfy({ $0?.unicodeScalars.count ?? .max <= 32 }) else {
                return nil
            }
            return names.compactMap(\.self)
        }
        return names ?? []
    }

    private static func key(_ fields: Fields) throws(InvalidValue) -> CredentialPublicKey {
        let text = try fields.required("publicKey", fields.text("publicKey", limit: 16_384))
        let algorithm = try fields.value("algorithm", "a supported COSE algorithm, such as ES256 or -7") { member in
            member.string.flatMap(COSEAlgorithm.init(name:)) ?? member.integer.flatMap(COSEAlgorithm.init(rawValue:))
        }
        let key: CredentialPublicKey
        do {
            key = try CredentialPublicKey(foreign: text, algorithm: algorithm)
        } catch {
            throw fields.problem("publicKey", "cannot be used. \(error)")
        }
        guard algorithm == nil || algorithm == key.algorithm else {
            throw fields.problem("algorithm", "is not that of the key, which is \(key.algorithm.name).")
        }
        return key
    }
}

extension Fields {
    func userHandle(isBase64: Bool) throws(InvalidValue) -> [UInt8]? {
        if !isBase64, let text = try text("userHandle"), IDSpelling.looksLikeHex(text) {
            throw problem("userHandle", "looks like hexadecimal or a UUID. Give base64 of its bytes, or leave it out.")
        }
        return try bytes("userHandle", count: UserID.handleLengths)
    }
}

extension CredentialID {
    /// In either base64 alphabet.
    package init?(foreign text: String) {
        guard let bytes = Base64.decodeWrapped(text) else { return nil }
        try? self.init(bytes)
    }
}

extension CredentialPublicKey {
    /// A key as another server stored it, checked as at a registration: PEM, base64 of what PEM holds (SPKI), or
    /// base64 of COSE and whatever followed.
    package init(foreign text: String, algorithm: COSEAlgorithm? = nil) throws(InvalidValue) {
        let isPEM = text.trimmed.hasPrefix("-----BEGIN")
        guard !IDSpelling.looksLikeHex(text) else { throw InvalidValue("It looks like hexadecimal. Give base64.") }
        guard let bytes = isPEM ? [] : Base64.decodeWrapped(text) else {
            throw InvalidValue("It is neither base64 of a COSE or SPKI key, nor PEM.")
        }
        // SPKI starts a DER sequence, and COSE a CBOR map.
        let spki =
            bytes.first == 0x30
            ? "-----BEGIN PUBLIC KEY-----\n\(Base64.standard(bytes))\n-----END PUBLIC KEY-----" : nil
        do {
            let pem = isPEM ? text.trimmed : spki
            self =
                if let pem { try Self(pem: pem, algorithm: algorithm) } else { try Self(coseWithTrailingBytes: bytes) }
            try validate()
        } catch {
            throw InvalidValue(error.reason)
        }
    }
}
