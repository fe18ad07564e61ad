import HTTP
import Harness
import InProcess
import LatchkeyWire
import Settings
import SoftwareAuthenticator
import Testing

struct TicketExpiryTests {
    @Test func aGrantLastsFiveMinutesAndATicketTwo() throws {
        let (server, key) = (try InProcessServer(), "lk_test")
        try server.database.sql(
            """
            INSERT INTO apikey (id, name, role, secret_hash, created_at)
            VALUES ('k', 'site', 'backend', UNHEX(SHA2('\(key)', 256)), UTC_TIMESTAMP())
            """)
        let grant = server.call("enroll", ["externalId": "17"], token: key).json["grant"]
        server.advance(by: 299)
        #expect(server.call("readGrant", ["grant": grant]).verdict == "200")
        server.advance(by: 1)
        #expect(server.call("readGrant", ["grant": grant]).verdict == "403 invalid_grant")

        let passkey = try server.signUp().passkey
        for (age, verdict) in [(119.0, "200"), (120, "400 invalid_ticket")] {
            let options = server.call("login", ["session": "ticket", "context": "a"]).json
            let assertion = passkey.assertion(challenge: App.Options(json: options).challenge).signed().json
            let ticket = server.call("login", assertion.with("context", "a")).json
            server.advance(by: age)
            #expect(server.call("redeem", ticket.with("context", "a"), token: key).verdict == verdict)
        }
    }
}
