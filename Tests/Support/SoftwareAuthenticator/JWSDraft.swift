import LatchkeyWire
import PasskeyVerifier

/// A signed message with its certificates, as SafetyNet responses and FIDO metadata BLOBs are.
package struct JWSDraft: Sendable {
    package var payload: JSON
    package var certificate: CertificateDraft
    /// Signs in place of the certificate's key.
    package var forger: PrivateKey? = nil
    /// Members that replace or join the header's own.
    package var header: [String: JSON] = [:]

    /// The signer gets a web server's certificate for `host`.
    package init(payload: JSON, host: String) {
        self.payload = payload
        certificate = CertificateDraft(subject: [OID.commonName: host])
        certificate.extensions[CertificateDraft.extendedKeyUsage] = .sequence([.oid(OID.serverAuthentication)])
    }

    /// A metadata BLOB. Make its entries with ``metadataEntry(_:name:roots:statusReports:)``.
    package static func metadata(_ entries: [JSON], nextUpdate: String = "2099-01-01") -> JWSDraft {
        JWSDraft(payload: ["no": 7, "nextUpdate": nextUpdate, "entries": entries], host: "mds.fidoalliance.org")
    }

    package static func metadataEntry(
        _ aaguid: AAGUID?, name: String, roots: [TestAuthority], statusReports: [JSON] = []
    ) -> JSON {
        let certificates = roots.map { Base64.standard($0.certificate) }
        let statement: JSON = ["description": name, "attestationRootCertificates": certificates]
        return ["aaguid": aaguid?.description, "metadataStatement": statement, "statusReports": statusReports]
    }

    package func signed(under authority: TestAuthority) -> [UInt8] {
        let key = forger ?? certificate.key
        var fields: JSON = ["alg": key.algorithm.name, "x5c": authority.chain(for: certificate).map(Base64.standard)]
        for (name, value) in header { fields[name] = value }
        let body = Array("\(Base64.url(fields.bytes)).\(Base64.url(payload.bytes))".utf8)
        var signature = key.sign(body)
        if key.algorithm == .es256, let numbers = DER(decoding: signature)?.children(of: .sequence) {
            signature = numbers.flatMap { ([UInt8](repeating: 0, count: 32) + $0.content).suffix(32) }
        }
        return body + ".\(Base64.url(signature))".utf8
    }
}
