import HTTP
import InProcess
import LatchkeyWire
import Settings
import SoftwareAuthenticator
import Testing

struct ExpiryTests {
    @Test func aSessionEndsAtItsAgeHoweverOftenItIsUsed() throws {
        let server = try InProcessServer([.sessionSeconds: "7200", .sessionIdleSeconds: "3600"])
        let token = try server.signUp().token
        for seconds in [3599.0, 3599, 1] {
            server.advance(by: seconds)
            #expect(server.call("readUser", token: token).status == 200)
        }
        server.advance(by: 1)
        #expect(server.call("readUser", token: token).verdict == "401 not_signed_in")
    }

    @Test func aSessionAndItsLinksEndWhenItIsIdle() throws {
        let server = try InProcessServer([.sessionIdleSeconds: "600"])
        let token = try server.signUp().token
        let url = try #require(server.call("createLink", token: token).json["url"]?.string)
        let grant: JSON = ["grant": url.split(separator: "=").last.map(String.init)]
        server.advance(by: 599)
        #expect(server.call("readGrant", grant).status == 200)
        server.advance(by: 1)
        #expect(server.call("readGrant", grant).verdict == "403 invalid_grant")
        #expect(server.call("readUser", token: token).verdict == "401 not_signed_in")
    }

    @Test func freshnessEndsAndConfirmingRenewsIt() throws {
        let server = try InProcessServer([.freshSeconds: "300"])
        let (passkey, token) = try server.signUp()
        server.advance(by: 299)
        #expect(server.call("createLink", token: token).status == 200)
        server.advance(by: 1)
        #expect(server.call("createLink", token: token).verdict == "403 fresh_check_required")
        let assertion = passkey.assertion(challenge: try server.challenge(for: "confirm", token: token))
        #expect(server.call("confirm", assertion.signed().json, token: token).status == 200)
        #expect(server.call("createLink", token: token).status == 200)
    }

    @Test func aCheckThatIsDatedInTheFutureIsNotFreshAndMeetsNoMaximumAge() throws {
        let server = try InProcessServer()
        server.advance(by: 3600)
        let (passkey, token) = try server.signUp()
        server.advance(by: -3600)
        #expect(server.call("readUser", token: token).status == 200)
        #expect(server.call("createLink", token: token).verdict == "403 fresh_check_required")
        #expect(server.call("verify", ["maxAge": "86400"], token: token).verdict == "401 fresh_check_required")
        let assertion = passkey.assertion(challenge: try server.challenge(for: "confirm", token: token))
        #expect(server.call("confirm", assertion.signed().json, token: token).status == 200)
        server.advance(by: -5)
        #expect(server.call("createLink", token: token).status == 200)
    }

    @Test func aChallengeEndsAtItsExpiry() throws {
        let server = try InProcessServer([.challengeSeconds: "60"])
        let passkey = try server.signUp().passkey
        let answers = try (0..<2).map { _ in
            passkey.assertion(challenge: try server.challenge(for: "login")).signed().json
        }
        server.advance(by: 59)
        #expect(server.call("login", answers[0]).status == 200)
        server.advance(by: 1)
        #expect(server.call("login", answers[1]).verdict == "401 challenge_expired")
    }
}
