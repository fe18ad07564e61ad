import LatchkeyCrypto

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// How far a valid attestation can be believed: the trust steps at the end of §7.1.
struct Assessment {
    let attestation: Attestation
    let authenticatorName: String?
    /// Why it is not trusted; nil if it is.
    let doubt: String?

    var isTrusted: Bool { doubt == nil }
}

extension AuthenticatorPolicy {
    /// Applies the policy, and returns the attestation that speaks best for the authenticator.
    func assess(
        _ attestations: [Attestation], claiming claimed: AAGUID, at time: Date, checks: Checklist
    ) throws(VerificationError) -> Assessment {
        let assessments = attestations.map { assess($0, at: time) }
        // Trust and the allowed model must come from the same part of a compound statement.
        guard
            let best = assessments.first(where: { $0.isTrusted && allows($0.attestation) })
                ?? assessments.first(where: \.isTrusted) ?? assessments.first(where: { $0.attestation.chain != nil })
                ?? assessments.first
        else { throw Part.statement.malformed("it attests nothing") }

        if requiresTrustedAttestation || allowedAAGUIDs != nil {
            try checks.require(
                best.isTrusted, else: .untrustedAttestation, "The authenticator's attestation is not trusted.",
                expected: "a certificate chain that ends at a configured root", received: best.doubt)
        }
        if allowedAAGUIDs != nil || !deniedAAGUIDs.isEmpty {
            let denied = ([claimed] + attestations.compactMap(\.aaguid)).first(where: deniedAAGUIDs.contains)
            try checks.require(
                denied == nil && allows(best.attestation), else: .authenticatorNotAllowed,
                "This model of authenticator is not allowed.",
                received: (denied ?? best.attestation.aaguid ?? .zero).description)
        }
        return best
    }

    private func allows(_ attestation: Attestation) -> Bool {
        allowedAAGUIDs?.contains(attestation.aaguid ?? .zero) ?? true
    }

    private func assess(_ attestation: Attestation, at time: Date) -> Assessment {
        let entry = metadata?.entry(for: attestation)
        return Assessment(
            attestation: attestation, authenticatorName: entry?.name,
            doubt: attestation.doubt ?? doubt(about: attestation.chain, entry: entry, at: time))
    }

    private func doubt(about chain: CertificateChain?, entry: MetadataEntry?, at time: Date) -> String? {
        guard let chain else { return "no certificate chain" }
        if let status = metadata?.compromise(affecting: chain, claimed: entry) {
            return "the metadata reports \(status)"
        }
        // An app could sign a certificate that says anything.
        if chain.intermediates.contains(where: \.isForAndroidApp) { return "an Android app's key is in the chain" }
        let modelRoots = metadata?.isSignerValid == true ? entry?.roots ?? [] : []
        // The client can leave a root out of x5c, so a leaked one has to be dropped here.
        let anchors = ((roots?.certificates ?? []) + modelRoots).filter { metadata?.hasLeaked($0) != true }
        guard !anchors.isEmpty else {
            let isStale = entry != nil && metadata?.isSignerValid == false
            return isStale ? "the metadata's signer is out of date" : "no root is configured for this authenticator"
        }
        guard case .broken(let reason) = chain.verify(against: anchors, atUnixTime: time.unixTime) else { return nil }
        return reason
    }
}

extension Date {
    /// Whole seconds, held within the years that a certificate can name so that no date can overflow.
    var unixTime: Int {
        let endOfYear9999: Double = 253_402_300_799
        return Int(Double.minimum(Double.maximum(timeIntervalSince1970, 0), endOfYear9999))
    }
}
