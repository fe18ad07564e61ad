import Foundation
import Harness
import LatchkeyCrypto
import LatchkeyWire
import Settings
import Testing

struct SigningKeyTests {
    @Test func rotatesWithNoFailedSignInAndRecoversFromALostSecret() throws {
        let folder = try TemporaryFolder()
        let stack = try Stack(Stack.providerSettings(in: folder))
        let app = try OpenIDApp(on: stack)
        let person = try Person(on: stack)
        let cached = try app.keys()
        let first = try app.signIn(person.browser)

        try stack.latchkey("apps", "rotate-key").checked()
        let second = try app.signIn(person.browser)
        #expect(second.header["kid"] != first.header["kid"])
        #expect(second.isSigned(byOneOf: cached))
        #expect(first.isSigned(byOneOf: try app.keys()))

        // The next key has only just been published, so it waits.
        #expect(try stack.latchkey("apps", "rotate-key").checked().contains("when apps will have fetched it"))
        #expect(try app.signIn(person.browser).header["kid"] == second.header["kid"])
        try stack.sql("UPDATE signingkey SET signs_from = signs_from - INTERVAL 26 HOUR")
        let third = try app.signIn(person.browser, ["id_token_hint": first.id])
        #expect(third.header["kid"] != second.header["kid"])
        #expect(try [first, second, third].map { $0.isSigned(byOneOf: try app.keys()) } == [false, false, true])
        #expect(try stack.latchkey("doctor", stack.origin).output.contains("publishes its configuration and keys"))

        try FileManager.default.removeItem(atPath: folder.path + "/secret")
        try stack.restartPool()
        #expect(try App(stack).signIn(with: person.passkey).status == 200)
        #expect(try person.client.call("verify").status == 200)
        let code = try app.code(for: person.browser)
        #expect(try app.exchange(code).oauthVerdict == "503 temporarily_unavailable")
        #expect(stack.poolLog.contains("LATCHKEY_SECRET_FILE cannot be used"))

        try folder.write("secret", "\u{FEFF}" + Base64.url(SecureRandom.bytes(32)) + "\r\n")
        #expect(try app.exchange(code).status == 503)
        #expect(try stack.latchkey("doctor").output.contains("rotate-key --now"))
        #expect(try stack.latchkey("apps", "rotate-key").status == 1)
        try stack.latchkey("apps", "rotate-key", "--now").checked()
        #expect(try OpenIDApp.Tokens(app.exchange(code)).isSigned(byOneOf: app.keys()))
        #expect(try !third.isSigned(byOneOf: app.keys()))
        #expect(try app.refresh(first.refresh).status == 200)

        try stack.restartPool([.oidc: "false"])
        #expect(try stack.client().get("/.well-known/openid-configuration").status == 404)
        #expect(try app.userinfo(third.access).status == 404)
    }
}
