import LatchkeyCrypto
import LatchkeyWire

/// The little that is kept of one model's metadata. Most of a BLOB is icons.
struct MetadataEntry: Sendable {
    private struct Compromise: Sendable {
        let status: String
        /// The one attestation key that is affected, if the report names one.
        let keyIdentifier: [UInt8]?
    }

    static let leakedKeyStatus: String = "ATTESTATION_KEY_COMPROMISE"
    private static let compromisedStatuses: Set<String> = [
        "REVOKED", leakedKeyStatus, "USER_VERIFICATION_BYPASS", "USER_KEY_REMOTE_COMPROMISE",
        "USER_KEY_PHYSICAL_COMPROMISE",
    ]

    let name: String?
    /// Left as DER, which takes a fraction of the memory. Only a registration needs them decoded.
    private let encodedRoots: [[UInt8]]
    private let compromises: [Compromise]

    init(_ json: JSON) {
        let statement = json["metadataStatement"]
        name = statement?["description"]?.string
        encodedRoots = statement?["attestationRootCertificates"]?.array?.compactMap(Self.der) ?? []
        // A later report never clears an earlier one: an update does not reach the devices already sold.
        compromises = (json["statusReports"]?.array ?? []).compactMap { report in
            guard let status = report["status"]?.string, Self.compromisedStatuses.contains(status) else { return nil }
            let certificate = status == Self.leakedKeyStatus ? report["certificate"].flatMap(Self.der) : nil
            return Compromise(status: status, keyIdentifier: certificate.flatMap(Certificate.init)?.keyIdentifier)
        }
    }

    var roots: [Certificate] { encodedRoots.compactMap(Certificate.init) }

    func reportsLeak(of keyIdentifier: [UInt8]) -> Bool {
        compromises.contains { $0.keyIdentifier == keyIdentifier }
    }

    /// The status of a report that concerns this chain.
    func compromise(affecting chain: CertificateChain) -> String? {
        compromises.first { compromise in
            guard let identifier = compromise.keyIdentifier else { return true }
            return (chain.certificates + roots).contains { $0.keyIdentifier == identifier }
        }?.status
    }

    /// Some vendors' certificates are listed with line breaks.
    private static func der(_ json: JSON) -> [UInt8]? {
        json.string.flatMap { Base64.decode(String(decoding: $0.utf8.filter { $0 > 0x20 }, as: UTF8.self)) }
    }
}
