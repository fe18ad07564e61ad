import LatchkeyCrypto
import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator

/// Every parser that reads a stranger's bytes, with a property that must hold for any input. Not crashing is part
/// of each. The seeded tests and libFuzzer both run these.
package enum Parser: CaseIterable, Sendable {
    case cbor, authenticatorData, coseKey, tpm, der, ecdsaSignature, registration, credentialJSON
    case json, base64, query, cookie
    case redirectURI, authorizationRequest, clientCredentials, opaqueToken, signedToken

    package func propertyHolds(for bytes: [UInt8]) -> Bool {
        switch self {
        case .cbor: Self.cborSurvivesRewriting(bytes)
        case .authenticatorData: Self.authenticatorDataMatchesItsFlags(bytes)
        case .coseKey: Self.keyIsExactlyOneItem(bytes)
        case .tpm: Self.tpmStructuresHaveOneLength(bytes)
        case .der: Self.derHasOneSpelling(bytes)
        case .ecdsaSignature: ECDSASignature.strict(bytes).map { ECDSASignature.strict($0) == $0 } ?? true
        case .registration: Self.onlyTheAttestedKeyIsTrusted(bytes)
        case .credentialJSON: Self.responseComesFromItsMembers(bytes)
        case .json: Self.jsonSurvivesRewriting(bytes)
        case .base64: Self.base64HasOneMeaning(bytes)
        case .query: Self.querySurvivesRewriting(bytes)
        case .cookie: Self.cookiesSurviveRewriting(bytes)
        case .redirectURI: OAuthProperties.redirectGoesWhereItWasRegistered(bytes)
        case .authorizationRequest: OAuthProperties.requestSurvivesTheSignInPage(bytes)
        case .clientCredentials: OAuthProperties.credentialsSurviveRewriting(bytes)
        case .opaqueToken: OAuthProperties.tokenHasOneSpelling(bytes)
        case .signedToken: OAuthProperties.onlySignedClaimsAreRead(bytes)
        }
    }

    private static func cborSurvivesRewriting(_ bytes: [UInt8]) -> Bool {
        guard let value = try? CBOR(decoding: bytes, of: .statement) else { return true }
        return value.encoded.count <= bytes.count && (try? CBOR(decoding: value.encoded, of: .statement)) == value
            && (try? CBOR(decoding: bytes.dropLast(), of: .statement)) == nil
    }

    private static func authenticatorDataMatchesItsFlags(_ bytes: [UInt8]) -> Bool {
        let inferred = try? AuthenticatorData(parsing: bytes, inferringDataFlags: true)
        guard let data = try? AuthenticatorData(parsing: bytes) else { return true }
        return data.flags.contains(.attestedCredentialData) == (data.credential != nil)
            && data.flags.contains(.extensionData) == (data.extensions != nil)
            && (data.credential == nil || inferred?.credential?.publicKey == data.credential?.publicKey)
            && (try? AuthenticatorData(parsing: bytes + [0])) == nil
    }

    private static func keyIsExactlyOneItem(_ bytes: [UInt8]) -> Bool {
        guard let key = try? CredentialPublicKey(coseWithTrailingBytes: bytes) else { return true }
        return (try? CredentialPublicKey(cose: key.cose)) == key
            && (try? CredentialPublicKey(cose: key.cose + [0])) == nil
    }

    private static func tpmStructuresHaveOneLength(_ bytes: [UInt8]) -> Bool {
        let readers: [([UInt8]) -> Bool] = [
            { (try? TPMPublicArea(parsing: $0)) != nil }, { (try? TPMAttest(parsing: $0))?.certifiedName != nil },
            { TPMSignature.unwrap($0, scheme: .ecdsa(.sha256)) != nil },
            { TPMSignature.unwrap($0, scheme: .rsaPKCS1(.sha256)) != nil },
        ]
        return readers.allSatisfy { reads in !reads(bytes) || !(reads(bytes + [0]) || reads(bytes.dropLast())) }
    }

    private static func derHasOneSpelling(_ bytes: [UInt8]) -> Bool {
        guard let element = DER(decoding: bytes) else { return true }
        if let key = AndroidKeyDescription(element) {
            _ = (key.isForAllApplications, key.wasGenerated, key.isForSigning)
        }
        let children = element.children(of: element.tag)
        return element.encoded == bytes && (children?.flatMap(\.encoded) ?? element.content) == element.content
    }

    private static func onlyTheAttestedKeyIsTrusted(_ attestationObject: [UInt8]) -> Bool {
        guard let result = try? Samples.register(attestationObject) else { return true }
        let isOriginal = result.credentialID.bytes == Samples.passkey.id
        return (try? CredentialPublicKey(cose: result.publicKey.cose)) != nil && (!result.trusted || isOriginal)
    }

    private static func responseComesFromItsMembers(_ bytes: [UInt8]) -> Bool {
        let signIn = try? AuthenticationResponse(json: bytes)
        guard let read = signIn?.clientDataJSON ?? (try? RegistrationResponse(json: bytes))?.clientDataJSON else {
            return true
        }
        let json = try? JSON(parsing: bytes, loneSurrogates: .replace)
        let texts = [json?["response"]?["clientDataJSON"]?.string, json?["clientDataJSON"]?.string]
        return texts.contains { $0.flatMap(Base64.decode) == read } && signIn?.userHandle != []
    }

    private static func jsonSurvivesRewriting(_ bytes: [UInt8]) -> Bool {
        guard let value = try? JSON(parsing: bytes, loneSurrogates: .replace) else { return true }
        return (try? JSON(parsing: value.bytes)) == value && value.text.printable == value.text
    }

    private static func base64HasOneMeaning(_ bytes: [UInt8]) -> Bool {
        guard Base64.decode(Base64.url(bytes)) == bytes, Base64.decode(Base64.standard(bytes)) == bytes else {
            return false
        }
        guard let decoded = Base64.decode(String(decoding: bytes, as: UTF8.self)) else { return true }
        let toURL: [UInt8: UInt8] = [UInt8(ascii: "+"): UInt8(ascii: "-"), UInt8(ascii: "/"): UInt8(ascii: "_")]
        return Array(Base64.url(decoded).utf8) == bytes.filter { $0 != UInt8(ascii: "=") }.map { toURL[$0] ?? $0 }
    }

    private static func querySurvivesRewriting(_ bytes: [UInt8]) -> Bool {
        [PercentEncoding.Plus.space, .literal].allSatisfy { plus in
            guard let fields = PercentEncoding.fields(bytes, plus: plus) else { return true }
            let text = fields.map { PercentEncoding.encode($0.name) + "=" + PercentEncoding.encode($0.value) }
            let reread = PercentEncoding.fields(Array(text.joined(separator: "&").utf8), plus: plus)
            return reread?.elementsEqual(fields, by: ==) == true
        }
    }

    private static func cookiesSurviveRewriting(_ bytes: [UInt8]) -> Bool {
        let cookies = CookieHeader.parse(String(decoding: bytes, as: UTF8.self))
        let rewritten = cookies.map { "\($0.name)=\($0.value)" }.joined(separator: "; ")
        return CookieHeader.parse(rewritten).elementsEqual(cookies, by: ==)
    }
}
