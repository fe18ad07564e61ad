import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

struct DecodingTests {
    private func cbor(_ hex: String) throws -> CBOR {
        try CBOR(decoding: try #require(Hex.decode(hex)), of: .attestationObject)
    }

    @Test func readsCBORInAnyWidth() throws {
        #expect(try cbor("1b0000000000000001") == .integer(1))
        #expect(try cbor("3b7fffffffffffffff") == .integer(.min))
        #expect(try cbor("b900017801615801ff") == .object(["a": .bytes([0xff])]))
        #expect(try cbor("1bffffffffffffffff").integer == nil)
        #expect(try cbor("c24101").bytes == nil)
    }

    @Test func readsArraysAndMapsThatEndAtAStopCode() throws {
        #expect(try cbor("bf61619f01bfffffff") == .object(["a": .array([.integer(1), .map([])])]))
        #expect(try cbor("9f" + String(repeating: "00", count: 255) + "ff").array?.count == 255)
    }

    @Test(arguments: [
        "", "0000", "18", "1c", "ff", "4200", "5bffffffffffffffff", "9bffffffffffffffff", "61ff", "5f4100ff", "9f00",
        "bf01ff", "bf01000100ff", "81ff", "9fffff", "9f" + String(repeating: "00", count: 256) + "ff",
        String(repeating: "9f", count: 10_000), "7882" + String(repeating: "cc81", count: 65),
        "a201000100", "a20100180100", "a2616100616101", "a101", String(repeating: "81", count: 10_000) + "00",
        String(repeating: "c0", count: 10_000) + "00", "990100" + String(repeating: "00", count: 256),
    ])
    func refusesCBOR(_ hex: String) {
        #expect(expectRefusal(.malformedAttestationObject) { try cbor(hex) }?.isMalformed == true)
    }

    @Test(arguments: [
        "", "04", "0402ff", "040000", "048100", "04820080", "3080", "0484ffffffff", "bf0100", "bf80850000",
    ])
    func refusesDER(_ hex: String) throws {
        #expect(DER(decoding: try #require(Hex.decode(hex))) == nil)
    }

    @Test(arguments: ["fmt", "attStmt", "authData"])
    func anAttestationObjectNeeds(_ name: String) throws {
        let site = Site()
        var signed = site.registration.signed()
        var object = try CBOR(decoding: signed.attestationObject, of: .attestationObject)
        object.set(.text(name), to: nil)
        signed.attestationObject = object.encoded
        expectRefusal(.malformedAttestationObject) { try site.register(RegistrationResponse(json: signed.json)) }
    }

    @Test func readsTheFlatShape() throws {
        let site = Site()
        #expect(try site.signIn(site.assertion.signed().flatJSON).credentialID.bytes == site.passkey.id)
    }

    @Test(arguments: ["id", "rawId", "credentialId"])
    func everyIDMustAgreeOnceDecoded(_ name: String) throws {
        var site = Site()
        site.passkey.id = [0xfb, 0xff]
        var json = site.assertion.signed().json
        json[name] = .string("+/8=")
        try site.signIn(json)
        json[name] = .string("AAA")
        expectRefusal(.credentialIDMismatch) { try site.signIn(json) }
    }

    @Test(
        arguments: ["clientDataJSON", "authenticatorData", "signature", "credentialId"],
        [JSON.string("%"), .bool(true), .null])
    func namesTheMemberThatIsWrong(name: String, value: JSON) {
        var json = Site().assertion.signed().flatJSON
        json[name] = value
        let error = expectRefusal(.malformedResponse) { try AuthenticationResponse(json: json) }
        #expect(error?.reason.contains(name) == true)
    }

    @Test func aUserHandleMayBeTheOwnersAsPlainText() throws {
        var site = Site()
        site.passkey.userHandle = Array("internalUserId".utf8)
        var json = site.assertion.signed().json
        json["response"]?["userHandle"] = .string("internalUserId")
        try site.signIn(json)
        json["response"]?["userHandle"] = .string("someone else")
        expectRefusal(.userHandleMismatch) { try site.signIn(json) }
        json["response"]?["userHandle"] = .bool(true)
        expectRefusal(.malformedResponse) { try site.signIn(json) }
    }

    @Test func refusesWhatIsNoCredential() {
        var json = Site().assertion.signed().json
        json["type"] = .string("password")
        for bytes in [json.bytes, Array("[]".utf8), [0xff], [UInt8](repeating: 0x20, count: 300_000) + json.bytes] {
            expectRefusal(.malformedResponse) { try AuthenticationResponse(json: bytes) }
        }
    }

    @Test func neverFailsOverTransports() throws {
        let many = [String](repeating: String(repeating: "x", count: 99), count: 99)
        let cases: [(JSON, [String])] = [
            (.array([.string("cable"), .null, .number("1"), .string("")]), ["cable", ""]), (.string("usb"), ["usb"]),
            (.object([]), []), (many.json, many.prefix(16).map { String($0.prefix(32)) }),
        ]
        for (sent, kept) in cases {
            var json = Site().registration.signed().json
            json["response"]?["transports"] = sent
            #expect(try RegistrationResponse(json: json).transports == kept)
        }
    }

    @Test func readsAnAAGUIDInAnySpelling() {
        #expect(AAGUID("AAAAAAAABBBBCCCCDDDDEEEEEEEEEEEE")?.description == "aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee")
        #expect(AAGUID("aaaaaaaa-bbbb") == nil)
    }
}
