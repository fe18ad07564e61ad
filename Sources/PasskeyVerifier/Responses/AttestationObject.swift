/// What an authenticator returns for a new credential (§6.5).
package struct AttestationObject: Sendable {
    package let format: String
    package let statement: CBOR
    package let authenticatorData: AuthenticatorData
    package let credential: AuthenticatorData.AttestedCredential

    package init(parsing bytes: [UInt8], inferringDataFlags: Bool = false) throws(VerificationError) {
        let map = try CBOR(decoding: bytes, of: .attestationObject)
        guard let format = map["fmt"]?.text, let statement = map["attStmt"], let data = map["authData"]?.bytes else {
            throw Part.attestationObject.malformed("it needs fmt, attStmt and authData")
        }
        self.format = format
        self.statement = statement
        // Any other format signs the flags, so they cannot have been rewritten on the way.
        authenticatorData = try AuthenticatorData(
            parsing: data, inferringDataFlags: inferringDataFlags && format == AttestationFormat.none.rawValue)
        guard let credential = authenticatorData.credential else {
            throw Part.authenticatorData.malformed("it holds no credential")
        }
        self.credential = credential
    }
}
