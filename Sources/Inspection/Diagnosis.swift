import FoundationEssentials
import LatchkeyCrypto
import LatchkeyWire
import PasskeyVerifier

/// What a failed check wanted, what it got, and the mistake that usually lies behind that.
struct Diagnosis {
    let error: VerificationError
    let subject: InspectionCase

    /// The verifier keeps challenges out of its errors, since those reach logs. Here the reader holds both already.
    var expected: String? {
        error.check == .challengeMismatch ? subject.challenge.base64URL : error.expected
    }

    var received: String? {
        error.check == .challengeMismatch ? subject.clientData?.challenge : error.received
    }

    var summary: String {
        let comparison = [expected.map { "Expected: \($0)." }, received.map { "Received: \($0)." }]
        return ([error.reason] + comparison + [likelyCause]).compactMap { $0 }.joined(separator: " ")
    }

    var likelyCause: String? {
        switch error.check {
        case .challengeMismatch: challengeCause
        case .originMismatch: originCause
        case .rpIDMismatch: rpIDCause
        case .untrustedAttestation: trustCause
        case .typeMismatch: "A registration was sent to sign-in, or the other way round."
        case .crossOriginNotAllowed, .topOriginMismatch:
            "The page ran in another site's iframe. If that is meant, allow that site as a top origin."
        case .userNotPresent: "The response was made without a touch or prompt: a silent request, or old software."
        case .userNotVerified: "The options did not require user verification, or the key has no PIN."
        case .userHandleMismatch: "The client encoded the handle once more, or the passkey is another account's."
        case .badSignature: "The stored key is another credential's, or the client data was re-serialized on the way."
        case .counterRegressed: "The response is a replay of an older one, or the key has been copied."
        case .badAttestationSignature, .attestationNonceMismatch:
            "The client data or authenticator data was changed after the authenticator saw it."
        case .safetyNetStale: "The response was captured earlier. Set \"at\" to the time when it was made."
        case .malformedAuthenticatorData: "It was cut short, or an app rewrote the AT or ED flag."
        case _ where error.isMalformed: "A field was cut short, left out, or encoded twice on the way."
        default: nil
        }
    }

    private var challengeCause: String {
        let (issued, text) = (subject.challenge.bytes, subject.clientData?.challenge ?? "")
        let sent = Base64.decode(text) ?? []
        func asText(_ bytes: [UInt8]) -> String { String(decoding: bytes, as: UTF8.self) }
        if Base64.decode(asText(sent)) == issued {
            return "The challenge was encoded twice: the client signed its base64 text instead of the decoded bytes."
        } else if Base64.decode(asText(issued)) == sent {
            return "The expected challenge was encoded twice: the server holds its base64 text as if that were bytes."
        } else if Array(text.utf8) == issued {
            return "The client put the challenge in its client data without encoding it as base64url."
        } else if Hex.decode(asText(sent)) == issued {
            return "The client signed the challenge's hexadecimal text instead of its bytes."
        }
        return "The response answers another ceremony, such as an earlier attempt or one in another tab."
    }

    private var originCause: String {
        let (wanted, text) = (subject.relyingParty.origins.first ?? "", subject.clientData?.origin ?? "")
        let androidPrefix = "android:apk-key-hash:"
        if text.hasPrefix(androidPrefix) {
            let hash = Base64.decode(String(text.dropFirst(androidPrefix.count))) ?? []
            let fingerprint = hash.map { Hex.encode([$0]).uppercased() }.joined(separator: ":")
            return "An Android app whose signing key is not configured. If the app is yours, add "
                + "PACKAGE=\(fingerprint) to LATCHKEY_ANDROID_APPS. Debug, upload and Play signing keys all differ."
        }
        let (expected, received) = (OriginParts(wanted), OriginParts(text))
        if expected.host != received.host {
            return "The page is on another host. Origins match exactly, so list each one in LATCHKEY_ORIGINS."
        } else if expected.scheme != received.scheme {
            return "The scheme differs. Behind a proxy, expect the origin that the browser sees."
        } else if expected.port != received.port {
            return "The port differs. An origin includes it, unless it is the scheme's default."
        }
        return "The spelling differs. An origin is lower case, with no path and no trailing slash."
    }

    /// Only a hash is signed, so this tries the IDs that a client on that origin could have used.
    private var rpIDCause: String {
        let origin = subject.clientData?.origin ?? ""
        let parts = OriginParts(origin)
        let configured = OriginParts(subject.relyingParty.id).host
        let domains = [parts.host, configured].flatMap { host in
            let labels = host.split(separator: ".").suffix(16)
            return labels.indices.map { labels[$0...].joined(separator: ".") }
        }
        let hash = subject.authenticatorData?.rpIDHash
        let candidates = domains + ["www." + configured, origin, "\(parts.host):\(parts.port)"]
        guard let match = candidates.first(where: { SHA256.hash(Array($0.utf8)) == hash }) else {
            return "The passkey was made for another RP ID. A passkey stays bound to the one it was made for."
        }
        return "The passkey is for the RP ID \"\(match)\". An RP ID is a bare domain, and must stay the same for good."
    }

    private var trustCause: String {
        switch error.received {
        case "certificate has expired", "certificate is not yet valid":
            "The chain was judged at \(subject.time.formatted(.iso8601)). Set \"at\" to when the response was made."
        case "no certificate chain":
            "The options did not ask for direct attestation, or this is a synced passkey, which has none."
        case let doubt? where doubt.hasPrefix("SafetyNet"): "The phone has an unlocked bootloader or a custom system."
        case "the certificate was issued for another purpose", "an Android app's key is in the chain":
            "The statement was made by software that holds some other certified key, not by an authenticator."
        default: "The roots are not those of this authenticator's vendor, or x5c lacks an intermediate."
        }
    }
}

/// A loose reading of `scheme://host:port/path`, good only for hints.
private struct OriginParts {
    let scheme: String
    let host: String
    let port: String

    init(_ origin: String) {
        let pieces = origin.lowercased().split(separator: "/")
        let hasScheme = pieces.count > 1 && pieces[0].hasSuffix(":")
        let authority = (hasScheme ? pieces[1] : pieces.first ?? "").split(separator: ":")
        scheme = hasScheme ? String(pieces[0]) : ""
        host = String(authority.first ?? "")
        port = authority.dropFirst().joined()
    }
}
