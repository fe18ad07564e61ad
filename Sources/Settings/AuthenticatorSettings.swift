import LatchkeyWire

/// Which authenticators may register and sign in.
package struct AuthenticatorSettings: Sendable {
    package enum Attestation: String, Choice, Sendable {
        case none, direct, trusted
    }

    package let attestation: Attestation
    /// The path of a PEM file.
    package let attestationRoots: String?
    /// The paths of a FIDO Metadata Service BLOB and of the root that signs it.
    package let metadata: (blob: String, root: String)?
    /// In lower case with hyphens, as is `deniedAAGUIDs`. Empty allows all.
    package let allowedAAGUIDs: [String]
    package let deniedAAGUIDs: [String]
    package let requireDeviceBound: Bool
    /// As the operator spelled them; the verifier knows the names. Empty means its defaults.
    package let algorithms: [String]

    init(_ values: SettingValues) throws(SettingsError) {
        attestation = try values.value(.attestation, Attestation.init(word:)) ?? Attestation.none
        attestationRoots = try values.text(.attestationRoots)
        switch (try values.text(.metadataBlob), try values.text(.metadataRoot)) {
        case (let blob?, let root?): metadata = (blob, root)
        case (nil, nil): metadata = nil
        case (_, nil): throw SettingsError(.metadataRoot, "Name the root certificate that signs the metadata BLOB.")
        case (nil, _): throw SettingsError(.metadataBlob, "Name the BLOB file, or remove \(Key.metadataRoot.name).")
        }
        allowedAAGUIDs = try values.list(.allowedAAGUIDs, Self.aaguid)
        deniedAAGUIDs = try values.list(.deniedAAGUIDs, Self.aaguid)
        requireDeviceBound = try values.flag(.requireDeviceBound) ?? false
        algorithms = try values.list(.algorithms) { $0 }

        if attestationRoots == nil, metadata == nil, attestation == .trusted || !allowedAAGUIDs.isEmpty {
            throw SettingsError(
                attestation == .trusted ? .attestation : .allowedAAGUIDs,
                "With no roots to trust, every authenticator would be refused. "
                    + "Set \(Key.attestationRoots.name) or \(Key.metadataBlob.name).")
        }
    }

    private static func aaguid(_ text: String) throws(InvalidValue) -> String {
        guard let bytes = Hex.decode(text.filter { $0 != "-" }), bytes.count == 16 else {
            throw InvalidValue("An AAGUID is a UUID, such as ea9b8d66-4d01-1d21-3ce4-b6b48cb575d4.")
        }
        return [0..<4, 4..<6, 6..<8, 8..<10, 10..<16].map { Hex.encode(Array(bytes[$0])) }.joined(separator: "-")
    }
}
