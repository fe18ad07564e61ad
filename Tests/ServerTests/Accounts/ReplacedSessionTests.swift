import Harness
import LatchkeyWire
import SoftwareAuthenticator
import Testing

struct ReplacedSessionTests {
    @Test func aNewSessionEndsTheOneWhoseCookieItReplacesAndNoOther() throws {
        let stack = try Stack()
        let (browser, bystander) = (App(stack, .browser), App(stack))
        let passkey = try bystander.signUp("ada")
        let link = try bystander.succeed("createLink")["url"]?.string?.split(separator: "=").last.map(String.init)
        let starts: [() throws -> Void] = [
            { try browser.signIn(with: passkey) }, { try browser.signIn(with: passkey) }, { try browser.signUp("bob") },
            { try browser.register("addPasskey", ["grant": link]) },
        ]
        for start in starts {
            try start()
            #expect(try browser.userID() != nil && stack.count("usersession") == 2)
        }

        // Neither a refused sign-in nor a token session replaces the cookie.
        #expect(try browser.signIn(with: passkey) { $0.client.origin = "https://other.test" }.status == 401)
        let app = App(stack, .token)
        app.http.cookies = browser.http.cookies
        try app.signIn(with: passkey)
        #expect(try browser.userID() != nil && stack.count("usersession") == 3)

        try browser.succeed("logout")
        #expect(try bystander.userID() != nil && stack.count("usersession") == 2)
    }
}
