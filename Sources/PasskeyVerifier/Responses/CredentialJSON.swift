import LatchkeyWire

/// Reads the members of a `PublicKeyCredential` in JSON (§5.1), or of the flat object that some apps send instead.
struct CredentialJSON {
    private let outer: JSON
    private let response: JSON

    init(_ json: JSON) throws(VerificationError) {
        guard json.members != nil else { throw Part.response.malformed("it is not a JSON object") }
        guard json["type"] == nil || json["type"]?.string == "public-key" else {
            throw Part.response.malformed("type is not public-key")
        }
        outer = json
        response = json["response"].flatMap { $0.members == nil ? nil : $0 } ?? json
    }

    /// The id under any of its names. Those that are present must agree, or two readers could pick different ones.
    func credentialID() throws(VerificationError) -> CredentialID? {
        var id: [UInt8]?
        for name in ["credentialId", "id", "rawId"] {
            guard let bytes = try Self.bytes(name, in: outer) else { continue }
            guard id == nil || id == bytes else {
                throw VerificationError(.credentialIDMismatch, "The response's \(name) differs from its other id.")
            }
            id = bytes
        }
        return try id.map(CredentialID.init)
    }

    /// Older releases of SimpleWebAuthn's browser library send the handle as the text that it spells.
    func userHandle() throws(VerificationError) -> [UInt8]? {
        guard let text = response["userHandle"]?.string else { return try Self.bytes("userHandle", in: response) }
        return Base64.decode(text) ?? Array(text.utf8)
    }

    func bytes(_ name: String) throws(VerificationError) -> [UInt8] {
        guard let bytes = try Self.bytes(name, in: response) else {
            throw Part.response.malformed("\(name) is missing")
        }
        return bytes
    }

    /// Transports are only hints, so whatever is not text is passed over.
    var transports: [String] {
        guard let value = response["transports"] ?? outer["transports"] else { return [] }
        return (value.array ?? [value]).compactMap(\.string)
    }

    private static func bytes(_ name: String, in object: JSON) throws(VerificationError) -> [UInt8]? {
        guard let value = object[name] else { return nil }
        guard let bytes = value.string.flatMap(Base64.decode) else {
            throw Part.response.malformed("\(name) is not base64")
        }
        return bytes
    }
}

extension Part {
    /// For a response as a whole and for each of its parts. The largest real ones are under 20 KiB.
    private static let maximumSize: Int = 256 * 1024

    func checkSize(of bytes: [UInt8]) throws(VerificationError) {
        guard bytes.count <= Self.maximumSize else { throw malformed("it is larger than 256 KiB") }
    }
}

extension JSON {
    init(parsing bytes: [UInt8], of part: Part) throws(VerificationError) {
        try part.checkSize(of: bytes)
        do {
            try self.init(parsing: bytes, loneSurrogates: .replace)
        } catch {
            throw part.malformed("it is not JSON (\(error))")
        }
    }
}
