import Harness
import LatchkeyWire
import SoftwareAuthenticator
import Testing

struct InspectCommandTests {
    private func file(challenge: [UInt8]) -> String {
        let passkey = Passkey(rpID: "example.org", origin: "https://example.org")
        let json: JSON = [
            "ceremony": "registration", "rpId": passkey.rpID, "origin": passkey.origin, "challenge": "AQID",
            "credential": passkey.registration(challenge: challenge).signed().json,
        ]
        return json.text
    }

    /// The broken setting shows that none is read.
    private func inspect(_ words: [String], input: String = "") throws -> Outcome {
        try Programs.run([Programs.latchkey, "inspect"] + words, input: input, environment: ["LATCHKEY_WORKERS": "x"])
    }

    @Test func acceptsAFile() throws {
        let folder = try TemporaryFolder()
        defer { withExtendedLifetime(folder) {} }
        let output = try inspect([folder.write("case.json", file(challenge: [1, 2, 3]))]).checked()
        #expect(output.contains("\nAccepted\n"))
    }

    @Test func refusesWithOneJSONObject() throws {
        let outcome = try inspect(["--json", "-"], input: file(challenge: Array("AQID".utf8)))
        let verdict = try JSON(parsing: Array(outcome.output.utf8))
        #expect(outcome.status == 1 && outcome.errors.isEmpty)
        #expect(verdict["ok"] == .bool(false) && verdict["why"]?.string?.contains("encoded twice") == true)
    }

    @Test(arguments: [(["-"], "{", "not JSON"), (["-"], "{}", "ceremony"), (["/"], "", "directory"), ([], "", "FILE")])
    func anUnusableFileIsWrongUsage(words: [String], input: String, cause: String) throws {
        let outcome = try inspect(words, input: input)
        #expect(outcome.status == 2 && outcome.output.isEmpty && outcome.errors.contains(cause))
    }
}
