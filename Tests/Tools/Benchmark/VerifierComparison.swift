import Foundation
import Harness
import LatchkeyCrypto
import LatchkeyOpenSSL
import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator

/// One assertion, verified on one thread by each of four implementations.
struct VerifierComparison {
    static let rounds: Int = 7
    private static let repeats: Int = 3000

    private let challenge: [UInt8] = SecureRandom.bytes(32)
    private let passkey: Passkey = Passkey(rpID: "example.com", origin: "https://example.com")
    private let assertion: SignedAssertion

    init() { assertion = passkey.assertion(challenge: challenge).signed() }

    /// Bare OpenSSL comes first.
    func measure() throws -> [(name: String, microseconds: Double)] {
        let fido = try Fido2(assertion, by: passkey)
        let contenders: [(name: String, round: () throws -> Double)] = [
            ("OpenSSL: the signature alone, with key, context and digest ready", bareOpenSSL()),
            ("PasskeyVerifier: from JSON and the stored COSE key, every check", passkeyVerifier()),
            ("libfido2: from decoded bytes, no client data checks", { try Self.time(fido.verifies) }),
            ("py_webauthn: from JSON and the stored COSE key", pyWebAuthn),
        ]
        let times = try (0..<Self.rounds).map { _ in try contenders.map { try $0.round() } }
        return contenders.indices.map { index in
            (contenders[index].name, times.map { $0[index] }.sorted()[Self.rounds / 2])
        }
    }

    private static func time(_ verifies: () throws -> Bool) throws -> Double {
        let start = ContinuousClock.now
        for _ in 0..<repeats where try !verifies() { throw HarnessError("A valid assertion was refused.") }
        return (ContinuousClock.now - start) / .microseconds(repeats)
    }

    private func bareOpenSSL() -> () throws -> Double {
        let digest = SHA256.hash(assertion.authenticatorData + SHA256.hash(assertion.clientDataJSON))
        let signature = assertion.signature
        return {
            let key = passkey.key.publicKeyInfo.withUnsafeBufferPointer { encoded in
                var start = encoded.baseAddress
                return d2i_PUBKEY(nil, &start, encoded.count)
            }
            let context = EVP_PKEY_CTX_new(key, nil)
            defer {
                EVP_PKEY_CTX_free(context)
                EVP_PKEY_free(key)
            }
            EVP_PKEY_verify_init(context)
            return try Self.time { EVP_PKEY_verify(context, signature, signature.count, digest, digest.count) == 1 }
        }
    }

    private func passkeyVerifier() -> () throws -> Double {
        let (json, cose) = (assertion.json.bytes, passkey.cose)
        let site = RelyingParty(id: passkey.rpID, origins: [passkey.origin])
        return {
            try Self.time {
                let response = try AuthenticationResponse(json: json)
                let record = CredentialRecord(
                    id: response.credentialID, publicKey: try CredentialPublicKey(cose: cose), signCount: 0,
                    backupEligible: true, userHandles: [])
                return try site.verifyAuthentication(response, challenge: Challenge(challenge), credential: record)
                    .userVerified
            }
        }
    }

    private func pyWebAuthn() throws -> Double {
        let program = """
            import sys, timeit, webauthn
            credential, challenge, key = sys.argv[1], bytes.fromhex(sys.argv[2]), bytes.fromhex(sys.argv[3])
            verify = lambda: webauthn.verify_authentication_response(
                credential=credential, expected_challenge=challenge, expected_rp_id="\(passkey.rpID)",
                expected_origin="\(passkey.origin)", credential_public_key=key, credential_current_sign_count=0)
            verify()
            print(timeit.timeit(verify, number=\(Self.repeats)) / \(Self.repeats) * 1e6)
            """
        let python = Programs.checkout + "/.build/bench-python/bin/python"
        let output = try Programs.run(
            [python, "-c", program, assertion.json.text, Hex.encode(challenge), Hex.encode(passkey.cose)]
        ).checked()
        guard let time = Double(output.trimmed) else { throw HarnessError("py_webauthn printed \(output)") }
        return time
    }
}
