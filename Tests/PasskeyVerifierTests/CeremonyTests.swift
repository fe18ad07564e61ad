import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

/// The steps that registration and sign-in share. Each test runs both.
struct CeremonyTests {
    private typealias Spoil = (inout ClientDataDraft, inout AuthenticatorDataDraft) -> Void

    private func expectBoth(
        _ check: Check?, at site: Site = Site(), sourceLocation: SourceLocation = #_sourceLocation, _ spoil: Spoil
    ) {
        func outcome(_ ceremony: () throws -> Any) -> Check? {
            do { _ = try ceremony() } catch { return (error as? VerificationError)?.check ?? .malformedResponse }
            return nil
        }
        let registration = outcome { try site.register(.packedSelf) { spoil(&$0.client, &$0.data) } }
        let signIn = outcome { try site.signIn { spoil(&$0.client, &$0.data) } }
        #expect(registration == check && signIn == check, sourceLocation: sourceLocation)
    }

    @Test func refusesTheOtherCeremonysType() {
        expectBoth(.typeMismatch) { client, _ in
            client.type = client.type == "webauthn.get" ? "webauthn.create" : "webauthn.get"
        }
    }

    @Test func refusesAnotherChallengeWithoutQuotingEither() {
        expectBoth(.challengeMismatch) { client, _ in client.challenge[0] ^= 1 }
        expectBoth(.challengeMismatch) { client, _ in client.challenge.removeLast() }
        let error = expectRefusal(.challengeMismatch) { try Site().signIn { $0.client.challenge = [1] } }
        #expect(error?.expected == nil && error?.received == nil && error?.isMalformed == false)
    }

    @Test func anEmptyChallengeMatchesNothing() {
        var site = Site()
        site.challenge = Challenge([])
        expectBoth(.challengeMismatch, at: site) { _, _ in }
    }

    @Test(arguments: [
        "http://example.org", "https://example.org:8443", "https://example.org.test", "https://notexample.org",
        "https://www.example.org", "https://example.org/", "https://EXAMPLE.org", "https://example.org\0", "",
    ])
    func refusesALookalikeOrigin(_ origin: String) {
        expectBoth(.originMismatch) { client, _ in client.origin = origin }
        let error = expectRefusal(.originMismatch) { try Site().signIn { $0.client.origin = origin } }
        #expect(error?.expected == "https://example.org" && error?.received == origin)
    }

    @Test func comparesOriginsByBytes() {
        var site = Site()
        site.party = RelyingParty(id: "example.org", origins: ["android:apk-key-hash:K"])
        expectBoth(nil, at: site) { client, _ in client.origin = "android:apk-key-hash:K" }
        expectBoth(.originMismatch, at: site) { client, _ in client.origin = "android:apk-key-hash:\u{212a}" }
    }

    @Test func allowsOnlyConfiguredFrames() {
        let unnamed: Spoil = { client, _ in client.crossOrigin = true }
        let named: Spoil = { client, _ in (client.crossOrigin, client.topOrigin) = (true, "https://shop.test") }
        var site = Site()
        expectBoth(.crossOriginNotAllowed, at: site, unnamed)
        expectBoth(.topOriginMismatch, at: site, named)
        expectBoth(.topOriginMismatch, at: site) { client, _ in client.topOrigin = "https://shop.test" }

        site.party = RelyingParty(id: "example.org", origins: site.party.origins, topOrigins: ["https://shop.test"])
        expectBoth(nil, at: site, named)
        expectBoth(.crossOriginNotAllowed, at: site, unnamed)

        site.party = RelyingParty(id: "example.org", origins: site.party.origins, allowsUnknownTopOrigin: true)
        expectBoth(nil, at: site, unnamed)
        expectBoth(.topOriginMismatch, at: site, named)
    }

    @Test func refusesAnotherRelyingParty() {
        expectBoth(.rpIDMismatch) { _, data in data.rpID = "www.example.org" }
    }

    @Test(arguments: UserVerification.allCases)
    func needsPresenceAlwaysAndVerificationOnlyIfRequired(_ asked: UserVerification) {
        var site = Site()
        site.userVerification = asked
        expectBoth(.userNotPresent, at: site) { _, data in data.flags.remove(.userPresent) }
        expectBoth(asked == .required ? .userNotVerified : nil, at: site) { _, data in data.flags.remove(.userVerified)
        }
    }

    @Test func refusesABackupOfAnIneligibleKey() {
        expectBoth(.invalidBackupState) { _, data in data.flags.remove(.backupEligible) }
    }

    @Test func aDeviceBoundPolicyRefusesSyncedKeys() {
        var site = Site(policy: .init(requiresDeviceBoundKey: true))
        site.passkey.flags = [.userPresent, .userVerified]
        expectBoth(nil, at: site) { _, _ in }
        expectBoth(.keyNotDeviceBound, at: site) { _, data in data.flags.insert(.backupEligible) }
    }

    @Test func readsAnySpellingOfClientData() {
        expectBoth(nil) { client, _ in
            client.text = """
                \u{feff}{ "tokenBinding": "unused", "origin": "https:\\/\\/\\u0065xample.org", "new": [{"x": "\\ud800"}],
                  "challenge": "\(Base64.standard(client.challenge))", "topOrigin": null, "type": "\(client.type)" }
                """
        }
    }

    @Test(arguments: [#""origin":"https://example.org""#, #""topOrigin":7"#, "", #""x":"#])
    func refusesAmbiguousOrBrokenClientData(_ extra: String) {
        expectBoth(.malformedClientData) { client, _ in client.text = "{\(extra),\(client.json.text.dropFirst())" }
    }

    @Test(arguments: ["type", "challenge", "origin", "crossOrigin"])
    func refusesClientDataMembersOfAnotherType(_ name: String) {
        expectBoth(.malformedClientData) { client, _ in
            var json = client.json
            json[name] = .number("1")
            client.text = json.text
        }
    }

    @Test func ignoresExtensionsAndReservedFlags() {
        expectBoth(nil) { _, data in
            data.extensions = .object(["unknown": .array([.opaque([0xf5]), .opaque([0xf9, 0x3c, 0])])])
            data.flags.insert(.init(rawValue: 0x22))
        }
    }

    @Test func refusesDataThatDisagreesWithItsFlags() {
        expectBoth(.malformedAuthenticatorData) { _, data in data.trailing = [0xa0] }
        expectBoth(.malformedAuthenticatorData) { _, data in data.flags.insert(.extensionData) }
        expectBoth(.malformedAuthenticatorData) { _, data in data.extensions = .integer(1) }
        expectBoth(.malformedAuthenticatorData) { _, data in data.flags.formSymmetricDifference(.attestedCredentialData)
        }
    }
}
