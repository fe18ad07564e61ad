import Harness
import LatchkeyWire
import PasskeyVerifier
import Posix
import SoftwareAuthenticator
import Testing

/// The figures are written out, because they are what the manual promises.
struct RequestLimitTests {
    @Test func theShapeOfARequest() throws {
        try CappedSite.run { stack in
            // login ignores the arguments that it does not know.
            let post = { (text: String) in try stack.client().send("POST", "/?operation=login", body: Array(text.utf8))
            }
            let fields = { (count: Int) in (0..<count).map { "f\($0)=1" }.joined(separator: "&") }
            try expectLimit(256 * 1024, past: "413 body_too_large") { try post("{}" + repeated(" ", $0 - 2)) }
            try expectLimit(100, past: "400 malformed_form") { try post(fields($0)) }
            try expectLimit(100, past: "400 malformed_query") {
                try stack.client().get("/?operation=login&" + fields($0 - 1))
            }
            try expectLimit(2000, past: "400 malformed_json") { try post(#"{"a":[0\#(repeated(",0", $0 - 3))]}"#) }
            try expectLimit(32, past: "400 malformed_json") {
                try post(repeated(#"{"a":"#, $0) + "0" + repeated("}", $0))
            }
            try expectLimit(64, past: "400 malformed_json") { try post(#"{"a":"e\#(repeated("\u{301}", $0))"}"#) }

            let announced = try stack.client().send(
                "POST", "/?operation=health", headers: ["Content-Length": "9999999999"])
            #expect(announced.verdict == "413 body_too_large")
            #expect(
                try stack.client().get("/?operation=health&a=" + repeated("a", 20_000)).verdict == "414 url_too_long")
            #expect(try App(stack).call("health", headers: ["X": repeated("a", 20_000)]).verdict == "400 bad_request")
        }
    }

    @Test func theLengthOfText() throws {
        try CappedSite.run { stack in
            let app = App(stack)
            let id = try app.signUp().base64URLID
            let invalid = "400 invalid_argument"
            try expectLimit(100, past: "400 invalid_username") {
                try app.call("createUser", ["username": repeated("é", $0)])
            }
            try expectLimit(255, past: invalid) { try app.call("createUser", ["displayName": repeated("🔑", $0)]) }
            try expectLimit(255, past: invalid) { try app.call("updateUser", ["displayName": repeated("🔑", $0)]) }
            try expectLimit(255, past: invalid) { try app.call("updateUser", ["credo": repeated("🔑", $0)]) }
            try expectLimit(100, past: invalid) {
                try app.call("renamePasskey", ["id": id, "name": repeated("🔑", $0)])
            }
        }
    }

    @Test func thePartsOfACredential() throws {
        try CappedSite.run { stack in
            let app = App(stack)
            func register(_ spoil: (inout RegistrationDraft) -> Void) throws -> HTTPResponse {
                try app.call("createUser", try app.draft().registration.signed(after: spoil).json)
            }
            try expectLimit(1023, past: "400 malformed_response") { size in
                let draft = try app.draft { $0.id = Array(repeating: 7, count: size) }
                return try app.call("createUser", draft.registration.signed().json)
            }
            try expectLimit(16, past: "400 malformed_authenticator_data") { depth in
                try register {
                    $0.data.extensions = (1..<depth).reduce(CBOR.integer(0)) { inner, _ in .object(["a": inner]) }
                }
            }
            try expectLimit(255, past: "400 malformed_authenticator_data") { count in
                try register {
                    $0.data.extensions = .object(["a": .array(Array(repeating: .integer(0), count: count))])
                }
            }
            try expectLimit(8, past: "400 malformed_attestation_statement") { length in
                try register { $0.attestation = packed(chainLength: length) }
            }
            try expectLimit(32, past: "400 malformed_client_data") { depth in
                try register {
                    $0.client.text = clientData($0.client, adding: repeated("[", depth - 1) + repeated("]", depth - 1))
                }
            }

            #expect(try register { $0.transports = (0..<40).map { "\($0)" } + [repeated("a", 33)] }.status == 200)
            let kept = try app.succeed("listPasskeys")["passkeys"]?.array?.first?["transports"]
            #expect(kept == (0..<16).map { "\($0)" }.json)
        }
    }

    /// The bodies that take the most memory for their size, on every worker at once.
    @Test func theCostliestBodiesThatFit() throws {
        try CappedSite.run { stack in
            let app = App(stack, .token)
            let row = CBOR.array(Array(repeating: .array([]), count: 250))
            let spoilers: [(inout RegistrationDraft) -> Void] = [
                { $0.client.text = clientData($0.client, adding: "[[0]\(repeated(",[0]", 47_000))]") },
                {
                    $0.client.text = clientData(
                        $0.client, adding: "{\((0..<20_000).map { "\"\($0)\":0" }.joined(separator: ","))}")
                },
                {
                    $0.data.extensions = .object([
                        "a": .array(Array(repeating: .array(Array(repeating: row, count: 250)), count: 3))
                    ])
                },
            ]
            for spoil in spoilers {
                let body = try app.draft().registration.signed(after: spoil).json
                try #require((230_000...256 * 1024).contains(body.bytes.count))
                let statuses = try simultaneously(4) { _ in try App(stack, .token).call("createUser", body).status }
                #expect(Set(statuses).isSubset(of: [200, 400, 409]))
            }
        }
    }

    private func packed(chainLength: Int) -> Attester {
        let packed = Attester.packed(TestAuthority())
        return Attester(format: packed.format) { draft in
            var statement = packed.statement(draft)
            let leaf = statement["x5c"]?.array?.first ?? .array([])
            statement.set(.text("x5c"), to: .array(Array(repeating: leaf, count: chainLength)))
            return statement
        }
    }

    private func clientData(_ draft: ClientDataDraft, adding value: String) -> String {
        String(decoding: draft.bytes.dropLast(), as: UTF8.self) + #","more":\#(value)}"#
    }
}
