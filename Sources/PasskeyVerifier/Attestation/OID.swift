import LatchkeyCrypto

/// The object identifiers that attestation certificates use.
package enum OID {
    package static let commonName: String = "2.5.4.3"
    package static let country: String = "2.5.4.6"
    package static let organization: String = "2.5.4.10"
    package static let organizationalUnit: String = "2.5.4.11"

    package static let fidoSerialNumber: String = "1.3.6.1.4.1.45724.1.1.2"
    package static let fidoAAGUID: String = "1.3.6.1.4.1.45724.1.1.4"
    package static let fidoFirmwareVersion: String = "1.3.6.1.4.1.45724.1.1.5"

    package static let tpmManufacturer: String = "2.23.133.2.1"
    package static let tpmModel: String = "2.23.133.2.2"
    package static let tpmVersion: String = "2.23.133.2.3"
    package static let tpmAttestationKey: String = "2.23.133.8.3"

    package static let serverAuthentication: String = "1.3.6.1.5.5.7.3.1"
    package static let codeSigning: String = "1.3.6.1.5.5.7.3.3"
    package static let emailProtection: String = "1.3.6.1.5.5.7.3.4"

    package static let androidKeyDescription: String = "1.3.6.1.4.1.11129.2.1.17"
    package static let appleNonce: String = "1.2.840.113635.100.8.2"
}

extension Certificate {
    func decodedExtension(_ oid: String) -> DER? {
        self[extension: oid].flatMap { DER(decoding: $0.value) }
    }

    /// The model that the certificate was issued for, if it names one.
    var aaguid: AAGUID? {
        guard let bytes = decodedExtension(OID.fidoAAGUID)?.octets, bytes.count == 16 else { return nil }
        return AAGUID(sixteenBytes: bytes)
    }

    var isForAndroidApp: Bool { self[extension: OID.androidKeyDescription] != nil }

    /// Why this cannot vouch for a `packed` or `fido-u2f` statement, if it cannot. The roots of other formats also
    /// certify keys that sign whatever their owner likes: an Android app's, a TPM's, or a web site's.
    var doubtAsBatchCertificate: String? {
        let otherUsages = [OID.serverAuthentication, OID.codeSigning, OID.emailProtection, OID.tpmAttestationKey]
        guard isForAndroidApp || extendedKeyUsages.contains(where: otherUsages.contains) else { return nil }
        return "the certificate was issued for another purpose"
    }
}

extension [Certificate.Attribute] {
    /// The first value of that type, unless it is empty.
    subscript(oid oid: String) -> String? {
        first { $0.oid == oid && !$0.value.isEmpty }?.value
    }

    /// For people to read: `C=SE, O=Example`.
    package var summary: String {
        let names = [OID.commonName: "CN", OID.country: "C", OID.organization: "O", OID.organizationalUnit: "OU"]
        return isEmpty ? "(empty)" : map { "\(names[$0.oid] ?? $0.oid)=\($0.value)" }.joined(separator: ", ")
    }
}
