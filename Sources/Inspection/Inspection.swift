import LatchkeyWire
import PasskeyVerifier

/// The verdict on a case, and the checks that led to it.
package struct Inspection {
    package enum Verdict {
        case registered(VerifiedRegistration)
        case authenticated(VerifiedAuthentication, COSEAlgorithm)
        case refused(VerificationError)
    }

    package let subject: InspectionCase
    package let verdict: Verdict
    /// In the order that the verifier ran them.
    package let passedChecks: [VerificationError.Check]

    package init(_ subject: InspectionCase) {
        var passed: [VerificationError.Check] = []
        do {
            verdict = try subject.verify(checks: Checklist { passed.append($0) })
        } catch {
            verdict = .refused(error)
        }
        self.subject = subject
        passedChecks = passed
    }

    package var failure: VerificationError? { if case .refused(let error) = verdict { error } else { nil } }

    package var json: JSON {
        switch verdict {
        case .registered(let result):
            [
                "ok": true, "credentialId": result.credentialID.base64URL, "format": result.format,
                "algorithm": result.publicKey.algorithm.rawValue, "aaguid": result.aaguid.description,
                "signCount": Int(result.signCount), "userVerified": result.userVerified,
                "backupEligible": result.backupEligible, "backedUp": result.backedUp,
                "publicKey": Base64.url(result.publicKey.cose), "trusted": result.trusted,
            ]
        case .authenticated(let result, let algorithm):
            [
                "ok": true, "credentialId": result.credentialID.base64URL, "algorithm": algorithm.rawValue,
                "signCount": Int(result.signCount), "userVerified": result.userVerified,
                "backupEligible": result.backupEligible, "backedUp": result.backedUp, "trusted": false,
            ]
        case .refused(let error):
            ["ok": false, "why": Diagnosis(error: error, subject: subject).summary, "trusted": false]
        }
    }
}

extension InspectionCase {
    fileprivate func verify(checks: Checklist) throws(VerificationError) -> Inspection.Verdict {
        switch ceremony {
        case .registration:
            return .registered(
                try relyingParty.verifyRegistration(
                    RegistrationResponse(json: credential), challenge: challenge, userVerification: userVerification,
                    policy: policy, at: time, checks: checks))
        case .authentication(let publicKey, let signCount, let backupEligible, let userHandle):
            let response = try AuthenticationResponse(json: credential)
            // A case that does not give the account's handle has nothing to hold the response's against.
            let record = CredentialRecord(
                id: response.credentialID, publicKey: try CredentialPublicKey(cose: publicKey), signCount: signCount,
                backupEligible: backupEligible, userHandles: [userHandle ?? response.userHandle ?? []])
            let result = try relyingParty.verifyAuthentication(
                response, challenge: challenge, credential: record, userVerification: userVerification, policy: policy,
                checks: checks)
            return .authenticated(result, record.publicKey.algorithm)
        }
    }

    /// A binary member of the response. It is read on its own, so that it can be shown when another one is broken.
    func responseBytes(_ name: String) -> [UInt8]? {
        (credential["response"] ?? credential)[name]?.string.flatMap(Base64.decode)
    }

    var clientData: ClientData? {
        responseBytes("clientDataJSON").flatMap { try? ClientData(parsing: $0) }
    }

    var attestationObject: CBOR? {
        responseBytes("attestationObject").flatMap { try? CBOR(decoding: $0, of: .attestationObject) }
    }

    var authenticatorData: AuthenticatorData? {
        let bytes =
            if case .registration = ceremony { attestationObject?["authData"]?.bytes } else {
                responseBytes("authenticatorData")
            }
        return bytes.flatMap { try? AuthenticatorData(parsing: $0) }
    }
}
