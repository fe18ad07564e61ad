import LatchkeyCrypto
import LatchkeyWire

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// What a FIDO Metadata Service (version 3) BLOB says about authenticators: names, roots and compromises.
public struct Metadata: Sendable {
    private static let maximumSize: Int = 64 * 1024 * 1024
    private static let publisher: String = "mds.fidoalliance.org"

    /// When a newer BLOB is due. An overdue one still loads, but knows nothing of later compromises.
    /// If the BLOB names no date, this is when its signer's certificate expires.
    public let nextUpdate: Date
    /// The BLOB's serial number, which rises with each edition.
    public let number: Int
    /// When the first of the certificates that came with the BLOB expires.
    package let signerExpiry: Date
    /// False if the signer's certificate was out of date on loading. The BLOB then vouches for no authenticator.
    package let isSignerValid: Bool
    private var byAAGUID: [AAGUID: MetadataEntry] = [:]
    private var byKeyIdentifier: [[UInt8]: MetadataEntry] = [:]

    /// Reads a BLOB whose signer's chain ends at `root` at the given time. Revocation lists are not fetched.
    public init(blob: [UInt8], root: TrustRoots, at time: Date) throws(TrustSourceError) {
        try self.init(Self.verifiedMessage(in: blob, root: root, at: time), isSignerValid: true)
    }

    /// For a server, which must start even when the signer's certificate has run out. Such a BLOB keeps its names and
    /// its reports of compromises, and loses its roots, so it can only ever take trust away.
    package init(possiblyExpired blob: [UInt8], root: TrustRoots, at time: Date) throws(TrustSourceError) {
        let message = try Self.verifiedMessage(in: blob, root: root, at: nil)
        let verdict = message.chain.verify(against: root.certificates, atUnixTime: time.unixTime)
        try self.init(message, isSignerValid: verdict == .reachesRoot)
    }

    private init(_ message: JWS, isSignerValid: Bool) throws(TrustSourceError) {
        let payload = message.payload
        let expiry = Date(timeIntervalSince1970: TimeInterval(message.chain.certificates.map(\.expiry).min() ?? 0))
        let day = payload["nextUpdate"]?.string
        let due: Date? = if let day { try? Date(day + "T00:00:00Z", strategy: .iso8601) } else { expiry }
        guard let entries = payload["entries"]?.array, let number = payload["no"]?.integer, let due else {
            throw TrustSourceError(reason: "The metadata BLOB lacks no or entries, or its nextUpdate is not a date.")
        }
        self.number = number
        self.isSignerValid = isSignerValid
        nextUpdate = due
        signerExpiry = expiry
        for json in entries {
            let entry = MetadataEntry(json)
            if let aaguid = json["aaguid"]?.string.flatMap(AAGUID.init) { byAAGUID[aaguid] = entry }
            for identifier in json["attestationCertificateKeyIdentifiers"]?.array ?? [] {
                if let bytes = identifier.string.flatMap(Hex.decode) { byKeyIdentifier[bytes] = entry }
            }
        }
    }

    /// The model's description, such as "YubiKey 5 Series".
    public func name(of aaguid: AAGUID) -> String? {
        byAAGUID[aaguid]?.name
    }

    /// The one entry that may vouch for an attestation: that of the model it names. U2F keys name none, and are
    /// listed by their certificate.
    func entry(for attestation: Attestation) -> MetadataEntry? {
        if let aaguid = attestation.aaguid, aaguid != .zero { return byAAGUID[aaguid] }
        return attestation.chain.flatMap(entry(listing:))
    }

    /// The status of a report against the chain. Whoever holds a leaked key can claim any model, so reports that
    /// point at its certificates count from every entry, not only from the claimed one.
    func compromise(affecting chain: CertificateChain, claimed: MetadataEntry?) -> String? {
        if chain.certificates.contains(where: hasLeaked) { return MetadataEntry.leakedKeyStatus }
        return claimed?.compromise(affecting: chain) ?? entry(listing: chain)?.compromise(affecting: chain)
    }

    func hasLeaked(_ certificate: Certificate) -> Bool {
        let key = certificate.keyIdentifier
        return byAAGUID.values.contains { $0.reportsLeak(of: key) }
            || byKeyIdentifier.values.contains { $0.reportsLeak(of: key) }
    }

    private func entry(listing chain: CertificateChain) -> MetadataEntry? {
        byKeyIdentifier[chain.leaf.keyIdentifier]
    }

    private static func verifiedMessage(
        in blob: [UInt8], root: TrustRoots, at time: Date?
    ) throws(TrustSourceError) -> JWS {
        guard blob.count <= maximumSize, let message = JWS(Array(String(decoding: blob, as: UTF8.self).trimmed.utf8))
        else { throw TrustSourceError(reason: "The metadata BLOB is not a JWT with certificates, of at most 64 MiB.") }
        guard message.isSignedByLeaf else {
            throw TrustSourceError(reason: "The metadata BLOB's signature is not valid.")
        }
        if case .broken(let reason) = message.chain.verify(against: root.certificates, atUnixTime: time?.unixTime) {
            throw TrustSourceError(reason: "The metadata BLOB's signer does not chain to the root: \(reason).")
        }
        // FIDO's root is a public authority that certifies anyone. All that such an authority issues has an extended
        // key usage, so only an operator's own signing certificate can go without FIDO's name.
        guard message.chain.leaf.extendedKeyUsages.isEmpty || message.chain.leaf.isIssued(toHost: publisher) else {
            throw TrustSourceError(reason: "The metadata BLOB's signer is not \(publisher).")
        }
        return message
    }
}
