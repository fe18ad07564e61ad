import Harness
import LatchkeyWire
import Testing

struct TestSessionTests {
    @Test func signsInOnATestSiteOnly() throws {
        let site = try Stack()
        let printed = try site.latchkey("test-session", "alice", "--group", "staff", "--json").checked()
        let session = try JSON(parsing: Array(printed.utf8))
        let again = try site.latchkey("test-session", "Alice").checked().trimmed
        let proofs = [
            ["Authorization": "Bearer \(session["token"]?.string ?? "")"], ["Authorization": "Bearer \(again)"],
            ["Cookie": session["cookie"]?.string ?? ""],
        ]
        for headers in proofs {
            let answer = try App(site, .token).call("verify", ["group": "staff", "maxAge": 300], headers: headers)
            #expect(answer.status == 200 && answer.json["userId"] == session["userId"])
        }

        for domain in ["example.com", "example.contest"] {
            let real = ["LATCHKEY_RP_ID": domain, "LATCHKEY_ORIGINS": "https://\(domain)"]
            for name in ["alice", "bob"] {
                let refused = try site.latchkey("test-session", name, environment: real)
                #expect(refused.status != 0 && refused.output.isEmpty && refused.errors.contains("localhost"))
            }
        }
        #expect(try site.count("usersession") == 3 && site.count("user") == 1)
    }
}
