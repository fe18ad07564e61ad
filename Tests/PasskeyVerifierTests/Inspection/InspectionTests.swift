import Inspection
import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

struct InspectionTests {
    private let site: Site = Site()

    private func file(_ ceremony: String, credential: JSON) -> JSON {
        [
            "ceremony": ceremony, "rpId": "example.org", "origin": "https://example.org",
            "challenge": site.challenge.base64URL, "publicKey": Base64.url(site.passkey.cose), "credential": credential,
            "expect": "ignored",
        ]
    }

    private func signIn(_ spoil: (inout AssertionDraft) -> Void = { _ in }) -> JSON {
        file("authentication", credential: site.assertion.signed(after: spoil).json)
    }

    private func inspect(_ json: JSON) throws -> Inspection {
        Inspection(try InspectionCase(json: json, now: Site.time))
    }

    private func report(_ json: JSON) throws -> String {
        try inspect(json).report.joined(separator: "\n")
    }

    @Test func listsTheChecksThatRanUpToTheFailure() throws {
        let json = signIn { $0.client.origin = "https://other.test" }
        #expect(try inspect(json).passedChecks.suffix(2) == [.typeMismatch, .challengeMismatch])
        let report = try report(json)
        for words in [
            "UP=1 UV=1", "FAILED  the origin", "expected      https://example.org", "received      https://other",
        ] {
            #expect(report.contains(words), "\(report)")
        }
        #expect(!report.contains("signature verifies") && !report.contains("handle is the owner's"))
    }

    @Test func namesTheLikelyCause() throws {
        let text = Array(site.challenge.base64URL.utf8)
        let cases: [((inout AssertionDraft) -> Void, String)] = [
            ({ $0.client.challenge = text }, "encoded twice"), ({ $0.client.challenge = [1] }, "another ceremony"),
            ({ $0.client.challenge = Array(Hex.encode($0.client.challenge).utf8) }, "hexadecimal"),
            ({ $0.client.origin = "android:apk-key-hash:q83v" }, "PACKAGE=AB:CD:EF to LATCHKEY_ANDROID_APPS"),
            ({ $0.client.origin = "http://example.org" }, "scheme"), ({ $0.client.origin += ":8443" }, "port"),
            ({ $0.client.origin += "/" }, "trailing slash"), ({ $0.client.origin = "" }, "another host"),
            ({ $0.data.rpID = "www.example.org" }, #"RP ID "www.example.org""#),
            ({ $0.data.rpID = "unrelated.test" }, "another RP ID"),
        ]
        for (spoil, words) in cases {
            let json = signIn(spoil)
            #expect(
                try report(json).contains(words) && inspect(json).json["why"]?.string?.contains(words) == true,
                "\(words)")
        }
    }

    @Test func theResponsesTextCannotSteerATerminal() throws {
        let lines = try inspect(signIn { $0.client.origin = "\u{1b}[2J\nAccepted\u{202e}" }).report
        #expect(lines.allSatisfy { $0 == $0.printable })
        #expect(lines.contains { $0.hasSuffix(#"\u{1b}[2J\u{a}Accepted\u{202e}"#) })
    }

    @Test func rootsMakeTrustARequirement() throws {
        var json = file(
            "registration", credential: site.registration.signed { $0.attestation = .packed(Site.authority) }.json)
        #expect(try inspect(json).json["ok"] == .bool(true) && inspect(json).json["trusted"] == .bool(false))
        json["roots"] = [TestAuthority(name: "Other").pem].json
        #expect(try inspect(json).failure?.check == .untrustedAttestation)
        json["roots"] = [Site.authority.pem].json
        #expect(try inspect(json).json["trusted"] == .bool(true))
        json["at"] = .string("2019-01-01T00:00:00Z")
        #expect(try inspect(json).failure?.received == "certificate is not yet valid")
    }

    @Test func usesWhatTheCaseSaysOfTheStoredCredential() throws {
        var json = signIn { $0.data.flags.remove(.userVerified) }
        json["signCount"] = 5.json
        #expect(try inspect(json).failure == nil)
        let changes: [(String, JSON, Check)] = [
            ("userHandle", .string("AA"), .userHandleMismatch), ("backupEligible", .bool(false), .counterRegressed),
            ("userVerification", .string("required"), .userNotVerified),
            ("publicKey", .string("AA"), .malformedPublicKey),
            ("credential", .object([]), .malformedResponse),
        ]
        for (name, value, check) in changes {
            var changed = json
            changed[name] = value
            #expect(try inspect(changed).failure?.check == check)
        }
    }

    @Test(arguments: [
        "ceremony", "rpId", "origin", "challenge", "credential", "publicKey", "signCount", "at", "roots", "crossOrigin",
    ])
    func anUnusableCaseNamesItsMember(_ name: String) {
        var json = signIn()
        json[name] = (-1).json
        #expect(
            #expect(throws: InvalidValue.self) { try inspect(json) }?.description.hasPrefix(name) == true)
    }
}
