import FoundationEssentials
import LatchkeyWire
import PasskeyVerifier

/// A response, together with what the relying party expected of it.
package struct InspectionCase: Sendable {
    package enum Ceremony: Sendable {
        case registration
        /// With the stored credential. Its key stays undecoded, so that a broken one is explained like any refusal.
        case authentication(publicKey: [UInt8], signCount: UInt32, backupEligible: Bool?, userHandle: [UInt8]?)
    }

    /// The file is not a case. That says nothing about the response in it.
    package struct Unusable: Error, Equatable, CustomStringConvertible {
        package let description: String
    }

    package let ceremony: Ceremony
    package let relyingParty: RelyingParty
    package let challenge: Challenge
    package let userVerification: UserVerification
    package let policy: AuthenticatorPolicy
    package let time: Date
    package let credential: JSON

    /// Certificates are judged at `now` unless the case names a time.
    package init(json: JSON, now: Date) throws(Unusable) {
        let file = Members(json: json)
        ceremony = try Self.ceremony(in: file)
        let crossOrigin = try file.optional("crossOrigin", "true or false") { $0.bool }
        let topOrigin = try file.optional("topOrigin", "text") { $0.string }
        relyingParty = RelyingParty(
            id: try file.required("rpId", "text") { $0.string },
            origins: [try file.required("origin", "text") { $0.string }],
            topOrigins: crossOrigin == false ? [] : [topOrigin].compactMap { $0 },
            allowsUnknownTopOrigin: crossOrigin == true)
        challenge = Challenge(try file.required("challenge", "base64url", Self.bytes))
        userVerification =
            try file.optional("userVerification", "required, preferred or discouraged") {
                $0.string.flatMap(UserVerification.init)
            } ?? .preferred
        time = try file.optional("at", "a time such as 2024-06-01T00:00:00Z", \.time) ?? now
        let roots = try Self.roots(in: file)
        policy = AuthenticatorPolicy(
            algorithms: COSEAlgorithm.credentialAlgorithms, requiresTrustedAttestation: roots != nil, roots: roots)
        credential = try file.required("credential", "an object") { $0.members == nil ? nil : $0 }
    }

    private static func ceremony(in file: Members) throws(Unusable) -> Ceremony {
        let isRegistration = try file.required("ceremony", "registration or authentication") {
            ["registration": true, "authentication": false][$0.string]
        }
        if isRegistration { return .registration }
        return .authentication(
            publicKey: try file.required("publicKey", "the stored COSE key in base64url", bytes),
            signCount: try file.optional("signCount", "a 32-bit count") { $0.integer.flatMap(UInt32.init(exactly:)) }
                ?? 0,
            backupEligible: try file.optional("backupEligible", "true or false") { $0.bool },
            userHandle: try file.optional("userHandle", "base64url", bytes))
    }

    private static func roots(in file: Members) throws(Unusable) -> TrustRoots? {
        guard file.json["roots"] != .array([]) else { return nil }
        return try file.optional("roots", "a list of PEM certificates") { list in
            guard let items = list.array, items.allSatisfy({ $0.string != nil }) else { return nil }
            return try? TrustRoots(pem: items.compactMap(\.string).joined(separator: "\n"))
        }
    }

    private static func bytes(_ json: JSON) -> [UInt8]? {
        json.string.flatMap(Base64.decode)
    }
}

/// Reads the members of a case, with errors that name the member and what it should be.
private struct Members {
    let json: JSON

    func optional<Value>(
        _ name: String, _ shape: String, _ read: (JSON) -> Value?
    ) throws(InspectionCase.Unusable) -> Value? {
        guard let member = json[name] else { return nil }
        guard let value = read(member) else { throw InspectionCase.Unusable(description: "\(name) must be \(shape).") }
        return value
    }

    func required<Value>(
        _ name: String, _ shape: String, _ read: (JSON) -> Value?
    ) throws(InspectionCase.Unusable) -> Value {
        guard let value = try optional(name, shape, read) else {
            throw InspectionCase.Unusable(description: "\(name) is missing; it must be \(shape).")
        }
        return value
    }
}
