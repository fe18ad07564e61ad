import Harness
import LatchkeyWire
import SoftwareAuthenticator
import Testing

struct UserHandleTests {
    private static let uuid = "3f2b8c1e-7a54-4d09-9c6e-5b1d0e8a4f77"

    let stack: Stack

    init() throws { stack = try Stack() }

    private func base64(_ text: String) -> String { Base64.url(Array(text.utf8)) }

    private func entry(_ passkey: Passkey, sending handle: [UInt8]?) throws -> String? {
        var passkey = passkey
        passkey.userHandle = handle
        return try stack.entry(with: passkey)
    }

    @Test func anUnknownHandleMayBeAnythingButAnotherAccounts() throws {
        let (unknown, own, raw) = (stack.newPasskey(), stack.newPasskey(), stack.newPasskey())
        let rawBytes = Hex.decode(Self.uuid.replacing("-", with: ""))
        try stack.importLines([
            unknown.importLine(["id": "ada"]),
            own.importLine(["id": "bob", "userHandle": base64("bobs")], passkey: ["userHandle": base64("bobs-key")]),
            raw.importLine(["id": Self.uuid, "userHandle": base64(Self.uuid)]),
        ]).checked()
        #expect(try entry(unknown, sending: Array("never stored".utf8)) == "ada")
        #expect(try entry(own, sending: Array("bobs-key".utf8)) == "bob")
        #expect(try entry(own, sending: Array("never stored".utf8)) == "user_handle_mismatch")
        #expect(try entry(raw, sending: rawBytes) == Self.uuid)
        for other in ["bob", "BOB", base64("bob"), "bobs", "bobs-key"].map({ Array($0.utf8) }) + [rawBytes] {
            #expect(try entry(unknown, sending: other) == "user_handle_mismatch")
        }
        for taken in ["bobs-key", "bobs", "ada"] {
            let line = stack.newPasskey().importLine(["id": "eve"], passkey: ["userHandle": base64(taken)])
            #expect(try stack.importLines([line]).output.contains("refused 1."), "\(taken)")
        }

        let lines = try stack.exportedLines()
        try stack.sql("DELETE FROM user")
        try stack.importLines(lines).checked()
        #expect(try stack.exportedLines() == lines)
        #expect(try entry(unknown, sending: [1]) == "ada" && entry(raw, sending: [1]) == "user_handle_mismatch")
    }

    @Test func updateCorrectsHandlesAndGrantsNothingElse() throws {
        let (key, extra) = (stack.newPasskey(handle: "right"), stack.newPasskey(handle: "right"))
        try stack.importLines([
            key.importLine(["id": "ada", "userHandle": base64("wrong")]), stack.newPasskey().importLine(["id": "bob"]),
        ]).checked()
        func update(_ line: String, _ options: String = "--update") throws -> Outcome {
            try stack.latchkey("import", "--update", options, "-", input: line)
        }
        let corrected = key.importLine(["id": "ada", "userHandle": base64("right")])
        #expect(try stack.importLines([corrected]).errors.contains("--update corrects"))
        #expect(try update(corrected, "--dry-run").output.contains("would be corrected: 1."))
        #expect(
            try update(key.importLine(["id": "ada", "userHandle": base64("bob")])).errors.contains(
                "names the account bob"))
        let otherKey = key.importLine(
            ["id": "ada", "userHandle": base64("right")], passkey: ["publicKey": Base64.url(extra.cose)])
        #expect(try update(otherKey).status == 1)
        #expect(try stack.entry(with: key) == "user_handle_mismatch")

        let passkeys = [key, extra].map { ["id": $0.base64URLID, "publicKey": Base64.url($0.cose)] as JSON }
        let greedy: JSON = ["id": "ada", "userHandle": base64("right"), "groups": ["admin"], "passkeys": passkeys]
        let outcome = try update(key.importLine(greedy))
        #expect(outcome.output.contains("were corrected: 1.") && outcome.errors.contains("differs in groups, passkeys"))
        #expect(try stack.entry(with: key) == "ada" && stack.entry(with: extra) == "unknown_credential")
        #expect(try entry(key, sending: Array("wrong".utf8)) == "user_handle_mismatch")
        #expect(try stack.count("usergroup") == 0 && stack.count("event WHERE detail LIKE 'user handles%'") == 1)
        #expect(try update(corrected).checked().contains("skipped 1 identical"))
    }
}
