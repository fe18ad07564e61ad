import LatchkeyCrypto
import LatchkeyWire

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

extension StatementVerifier {
    private static let safetyNetHost: String = "attest.android.com"
    private static let safetyNetToleranceSeconds: Double = 60

    /// §8.5, and the steps of Google's documentation that it refers to.
    func verifySafetyNet(_ statement: Statement) throws(VerificationError) -> Attestation {
        guard try !statement.text("ver").isEmpty else { throw Part.statement.malformed("ver is empty") }
        guard let response = JWS(try statement.bytes("response")) else {
            throw Part.statement.malformed("response is not a JWS with certificates")
        }
        try requireSignature(response.isSignedByLeaf)
        try checks.require(
            response.chain.leaf.isIssued(toHost: Self.safetyNetHost), else: .certificateSubject,
            "The SafetyNet response was not signed by the SafetyNet service.",
            expected: Self.safetyNetHost, received: response.chain.leaf.subject.summary)
        try requireNonce(response.payload["nonce"]?.string.flatMap(Base64.decode), toBe: SHA256.hash(signedBytes))
        let isCertified = response.payload["ctsProfileMatch"]?.bool == true
        try checks.require(
            isCertified || response.payload["basicIntegrity"]?.bool == true, else: .safetyNetIntegrity,
            "SafetyNet reports that the device has been tampered with.")
        let issued = response.payload["timestampMs"]?.integer.map { Double($0) / 1000 }
        try checks.require(
            issued.map { abs($0 - time.timeIntervalSince1970) <= Self.safetyNetToleranceSeconds } == true,
            else: .safetyNetStale, "The SafetyNet response is not from the last minute.",
            expected: "Unix time \(time.unixTime)", received: issued.map { "Unix time \(Int($0))" })
        return Attestation(
            type: .basic, chain: response.chain, aaguid: credential.aaguid,
            doubt: isCertified ? nil : "SafetyNet does not know the device as a certified one")
    }
}
