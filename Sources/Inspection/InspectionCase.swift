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

    package let ceremony: Ceremony
    package let relyingParty: RelyingParty
    package let challenge: Challenge
    package let userVerification: UserVerification
    package let policy: AuthenticatorPolicy
    package let time: Date
    package let credential: JSON

    /// Certificates are judged at `now` unless the case names a time. An error says nothing about the response.
    package init(json: JSON, now: Date) throws(InvalidValue) {
        let file = try Fields(json, at: "", known: nil)
        ceremony = try Self.ceremony(in: file)
        let crossOrigin = try file.value("crossOrigin", "true or false") { $0.bool }
        let topOrigin = try file.value("topOrigin", "text") { $0.string }
        relyingParty = RelyingParty(
            id: try file.required("rpId", "text") { $0.string },
            origins: [try file.required("origin", "text") { $0.string }],
            topOrigins: crossOrigin == false ? [] : [topOrigin].compactMap { $0 },
            allowsUnknownTopOrigin: crossOrigin == true)
        challenge = Challenge(try file.required("challenge", "base64url", Self.bytes))
        userVerification =
            try file.value("userVerification", "required, preferred or discouraged") {
                $0.string.flatMap(UserVerification.init)
            } ?? .preferred
        time = try file.value("at", "a time such as 2024-06-01T00:00:00Z", \.time) ?? now
        let roots =
            try json["roots"] == .array([]) ? nil : file.value("roots", "a list of PEM certificates", Self.roots)
        policy = AuthenticatorPolicy(
            algorithms: COSEAlgorithm.credentialAlgorithms, requiresTrustedAttestation: roots != nil, roots: roots)
        credential = try file.required("credential", "an object") { $0.members == nil ? nil : $0 }
    }

    private static func ceremony(in file: Fields) throws(InvalidValue) -> Ceremony {
        let isRegistration = try file.required("ceremony", "registration or authentication") {
            ["registration": true, "authentication": false][$0.string]
        }
        if isRegistration { return .registration }
        return .authentication(
            publicKey: try file.required("publicKey", "the stored COSE key in base64url", bytes),
            signCount: try file.value("signCount", "a 32-bit count") { $0.integer.flatMap(UInt32.init(exactly:)) }
                ?? 0,
            backupEligible: try file.value("backupEligible", "true or false") { $0.bool },
            userHandle: try file.value("userHandle", "base64url", bytes))
    }

    private static func roots(_ list: JSON) -> TrustRoots? {
        guard let items = list.array, items.allSatisfy({ $0.string != nil }) else { return nil }
        return try? TrustRoots(pem: items.compactMap(\.string).joined(separator: "\n"))
    }

    private static func bytes(_ json: JSON) -> [UInt8]? {
        json.string.flatMap(Base64.decode)
    }
}
