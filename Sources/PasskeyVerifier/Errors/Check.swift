extension VerificationError {
    /// The checks, each named for the way it fails. Raw values are stable codes, fit to give to clients.
    public enum Check: String, Sendable, CaseIterable {
        // Decoding.
        case malformedResponse = "malformed_response"
        case malformedClientData = "malformed_client_data"
        case malformedAttestationObject = "malformed_attestation_object"
        case malformedAuthenticatorData = "malformed_authenticator_data"
        case malformedPublicKey = "malformed_public_key"
        case malformedStatement = "malformed_attestation_statement"

        // The ceremonies (§7).
        case credentialIDMismatch = "credential_id_mismatch"
        case userHandleMismatch = "user_handle_mismatch"
        case typeMismatch = "type_mismatch"
        case challengeMismatch = "challenge_mismatch"
        case originMismatch = "origin_mismatch"
        case crossOriginNotAllowed = "cross_origin_not_allowed"
        case topOriginMismatch = "top_origin_mismatch"
        case rpIDMismatch = "rp_id_mismatch"
        case userNotPresent = "user_not_present"
        case userNotVerified = "user_not_verified"
        case invalidBackupState = "invalid_backup_state"
        case unsupportedAlgorithm = "unsupported_algorithm"
        case algorithmNotAllowed = "algorithm_not_allowed"
        case invalidPublicKey = "invalid_public_key"
        case badSignature = "bad_signature"
        case counterRegressed = "counter_regressed"

        // Attestation statements (§8).
        case unsupportedFormat = "unsupported_attestation_format"
        case attestationAlgorithmMismatch = "attestation_algorithm_mismatch"
        case badAttestationSignature = "bad_attestation_signature"
        case attestedKeyMismatch = "attested_key_mismatch"
        case attestationNonceMismatch = "attestation_nonce_mismatch"
        case certificateVersion = "certificate_version_invalid"
        case certificateSubject = "certificate_subject_invalid"
        case certificateIsAuthority = "certificate_is_authority"
        case certificateExtensionCritical = "certificate_extension_critical"
        case certificateAAGUIDMismatch = "certificate_aaguid_mismatch"
        case certificateAlternativeName = "certificate_alternative_name_invalid"
        case certificateKeyUsage = "certificate_key_usage_invalid"
        case tpmVersion = "tpm_version_unsupported"
        case tpmNotGenerated = "tpm_magic_invalid"
        case tpmNotCertification = "tpm_type_invalid"
        case tpmNameMismatch = "tpm_name_mismatch"
        case androidKeyNotScoped = "android_key_not_scoped"
        case androidKeyNotGenerated = "android_key_not_generated"
        case androidKeyNotForSigning = "android_key_not_for_signing"
        case safetyNetIntegrity = "safetynet_integrity_failed"
        case safetyNetStale = "safetynet_response_stale"

        // The relying party's policy.
        case keyNotDeviceBound = "key_not_device_bound"
        case untrustedAttestation = "untrusted_attestation"
        case authenticatorNotAllowed = "authenticator_not_allowed"
    }
}
