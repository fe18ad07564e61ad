import Harness
import LatchkeyWire
import PasskeyVerifier
import Settings
import SoftwareAuthenticator
import Testing

/// The settings that decide which authenticators may register.
@Suite struct AuthenticatorPolicyTests {
    private let listed: String = "11111111-2222-3333-4444-555555555555"
    private let vendor: TestAuthority = TestAuthority()

    private func register(_ app: App, aaguid: String, attested attestation: Attester) throws -> String {
        let aaguid = try #require(AAGUID(aaguid))
        let draft = try app.draft { $0.aaguid = aaguid }.registration
        return try app.call("createUser", draft.signed { $0.attestation = attestation }.json).verdict
    }

    @Test func byDefaultAnUntrustedStatementLocksNobodyOut() throws {
        let app = App(try Stack())
        #expect(try register(app, aaguid: listed, attested: .packed(vendor)) == "200")
        #expect(
            try app.stack.sql("SELECT aaguid, attestation_format, attestation_trusted, transports FROM usercredential")
                == [
                    [listed, "packed", "0", #"["internal","hybrid"]"#]
                ])
    }

    @Test func anAllowListTakesOnlyChainsToAConfiguredRoot() throws {
        let folder = try TemporaryFolder()
        let app = App(
            try Stack([.attestationRoots: try folder.write("roots.pem", vendor.pem), .allowedAAGUIDs: listed]))
        #expect(try app.begin("createUser").json["attestation"]?.string == "direct")
        for attestation in [.none, .packedSelf, .packed(TestAuthority())] as [Attester] {
            #expect(try register(app, aaguid: listed, attested: attestation) == "400 untrusted_attestation")
        }
        let unlisted = listed.replacing("1", with: "9")
        #expect(try register(app, aaguid: unlisted, attested: .packed(vendor)) == "400 authenticator_not_allowed")
        #expect(try register(app, aaguid: listed, attested: .packed(vendor)) == "200")
        #expect(try app.stack.sql("SELECT attestation_trusted FROM usercredential") == [["1"]])
    }

    @Test func trustCanBeRequiredAndModelsDenied() throws {
        let folder = try TemporaryFolder()
        let roots = try folder.write("roots.pem", vendor.pem)
        let app = App(try Stack([.attestation: "trusted", .attestationRoots: roots, .deniedAAGUIDs: listed]))
        let other = listed.replacing("1", with: "9")
        #expect(try register(app, aaguid: other, attested: .none) == "400 untrusted_attestation")
        #expect(try register(app, aaguid: listed, attested: .packed(vendor)).hasPrefix("400 authenticator_"))
        #expect(try register(app, aaguid: other, attested: .packed(vendor)) == "200")
    }

    @Test func aDeviceBoundPolicyIsCheckedAtEverySignIn() throws {
        let app = App(try Stack([.requireDeviceBound: "true"]))
        #expect(try register(app, aaguid: listed, attested: .none) == "400 key_not_device_bound")
        let key = try app.signUp { $0.flags = [.userPresent, .userVerified] }
        #expect(try app.signIn(with: key).verdict == "200")
        #expect(
            try app.signIn(with: key) { $0.data.flags.insert(.backupEligible) }.verdict == "401 key_not_device_bound")
    }

    @Test func onlyNamedTopOriginsMayFrameACeremony() throws {
        let app = App(try Stack([.topOrigins: "https://portal.test"]))
        let passkey = try app.signUp()
        for (top, verdict) in ["https://portal.test": "200", "https://other.test": "401 top_origin_mismatch"] {
            #expect(
                try app.signIn(with: passkey) { ($0.client.crossOrigin, $0.client.topOrigin) = (true, top) }.verdict
                    == verdict)
        }
        #expect(
            try app.http.get("/").header("Content-Security-Policy")?.contains("frame-ancestors https://portal.test;")
                == true)
    }

    @Test func aBadFileOrAlgorithmStopsStartUp() throws {
        let stack = try Stack()
        for (key, value) in ["LATCHKEY_ALGORITHMS": "RS1", "LATCHKEY_ATTESTATION_ROOTS": stack.configuration] {
            let outcome = try stack.latchkey("serve", environment: [key: value])
            #expect(outcome.status == 2)
            #expect(outcome.errors.contains(key))
        }
    }
}
