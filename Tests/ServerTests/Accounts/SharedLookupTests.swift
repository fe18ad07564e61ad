import Harness
import LatchkeyWire
import Settings
import SoftwareAuthenticator
import Testing

@Suite struct SharedLookupTests {
    @Test func simultaneousRequestsEachGetTheirOwnAccountAndSeeTheirOwnSignOut() throws {
        let stack = try Stack([.workers: "16"])
        let passkeys = try (0..<16).map { try App(stack).signUp("user\($0)") }
        try stack.sql("INSERT INTO usergroup SELECT id, username FROM user UNION SELECT id, 'all' FROM user")
        let seen = try simultaneously(16) { index in
            let app = App(stack)
            return try (0..<10).map { _ in
                try app.signIn(with: passkeys[index])
                let answer = try app.call("verify")
                let cookies = app.http.cookies
                try app.succeed("logout")
                app.http.cookies = cookies
                return [answer.json["username"]?.string, answer.header("Latchkey-Groups"), try app.userID()]
            }
        }
        for (index, rounds) in seen.enumerated() {
            #expect(rounds == Array(repeating: ["user\(index)", "all,user\(index)", nil], count: 10))
        }
    }
}
