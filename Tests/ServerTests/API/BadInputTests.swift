import Harness
import LatchkeyWire
import SoftwareAuthenticator
import Testing

@Suite struct BadInputTests {
    @Test func everyKindGetsAJSONErrorAndLeavesNoTrace() throws {
        let stack = try Stack()
        let app = App(stack)
        let valid = try app.draft().registration.signed()
        let withObject = { (bytes: [UInt8]) -> [UInt8] in
            var spoiled = valid
            spoiled.attestationObject = bytes
            return spoiled.json.bytes
        }
        let text = { (text: String) in Array(text.utf8) }
        let repeated = { (piece: String, count: Int) in String(repeating: piece, count: count) }
        let bodies: [(String, [UInt8])] = [
            ("400 malformed_json", text("{\"username\": ")),
            ("400 malformed_json", text("[]")),
            ("400 malformed_json", text("not json")),
            ("400 malformed_json", text("{\"a\":1,\"a\":2}")),
            ("400 malformed_json", text("{\"username\":\"\\ud800\"}")),
            ("400 malformed_json", text("{\"username\":\"") + [0xc3, 0x28] + text("\"}")),
            ("400 malformed_json", text(repeated("[", 100_000))),
            ("400 malformed_json", text("{\"a\":[" + repeated("0,", 100_000) + "0]}")),
            ("400 malformed_json", text("{\"session\":\"a" + repeated("\u{301}\\u0316", 33) + "\"}")),
            ("400 malformed_form", text("session=a" + repeated("%CC%81", 65))),
            ("400 malformed_form", text("username=%ff")),
            ("400 malformed_form", text(repeated("a=1&", 101))),
            ("400 invalid_argument", text("{\"username\":7}")),
            ("400 invalid_argument", text("{\"session\":\"forever\"}")),
            ("400 malformed_response", text("{\"clientDataJSON\":\"*\",\"attestationObject\":\"AA\"}")),
            ("400 malformed_response", text("{\"response\":{\"clientDataJSON\":[]}}")),
            ("400 malformed_client_data", text("{\"clientDataJSON\":\"_w\",\"attestationObject\":\"AA\"}")),
            ("400 malformed_attestation_object", withObject(valid.attestationObject + [0])),
            ("400 malformed_attestation_object", withObject(valid.attestationObject.dropLast())),
            (
                "400 malformed_attestation_object",
                withObject([0xa4] + valid.attestationObject[1..<10] + valid.attestationObject[1...])
            ),
            ("400 malformed_attestation_object", withObject([0x5b] + Array(repeating: 0xff, count: 8))),
            ("400 malformed_attestation_object", withObject(Array(repeating: 0x81, count: 20_000))),
            ("413 body_too_large", text("{}" + repeated(" ", 256 * 1024 - 1))),
        ]
        let changes = "CHECKSUM TABLE user, userchallenge, userauthchallenge, usercredential, usersession, event"
        let before = try stack.sql(changes)
        for (verdict, body) in bodies {
            let answer = try app.http.send("POST", "/?operation=createUser", body: body)
            #expect(answer.verdict == verdict, "\(String(decoding: body.prefix(60), as: UTF8.self))")
            #expect(answer.json["error"]?.string?.hasSuffix(".") == true)
            #expect(answer.header("Cache-Control") == "no-store")
        }
        let queries = [
            "operation=nothing": "400 unknown_operation", "operation=": "400 unknown_operation",
            "operation=metrics": "400 unknown_operation", "operation=create&username=%c3%28": "400 malformed_query",
            "operation=health&operation=delete": "400 malformed_query",
            "operation=listPasskeys": "405 method_not_allowed",
        ]
        for (query, verdict) in queries { #expect(try app.http.get("/?\(query)").verdict == verdict) }
        #expect(try app.http.post("/", json: ["operation": "health"]).verdict == "400 missing_operation")
        #expect(try stack.sql(changes) == before)

        let atTheLimit = valid.json.bytes + text(repeated(" ", 256 * 1024 - valid.json.bytes.count))
        #expect(try app.http.send("POST", "/?operation=createUser", body: atTheLimit).verdict == "200")
    }

    @Test func usersTextStaysText() throws {
        let app = App(try Stack())
        let name = "'); DROP TABLE user; -- <b>\\ ?"
        let credo = "line\r\nSet-Cookie: x=1\u{0}\u{1b}[2J"
        let passkey = try app.signUp(name)
        #expect(try app.succeed("updateUser", ["credo": credo])["credo"]?.string == credo)
        #expect(try app.succeed("readUser")["username"]?.string == name)
        #expect(
            try app.signIn(with: passkey, username: name) { $0.client.origin = credo }.verdict == "401 origin_mismatch")
        #expect(app.http.cookies["x"] == nil)
        #expect(!app.stack.poolLog.utf8.contains(0x1b))
        #expect(try app.stack.value("SELECT received REGEXP '[[:cntrl:]]' FROM event WHERE refusal IS NOT NULL") == "0")
    }
}
