import Harness
import Testing

extension OpenID {
    struct FutureCheckTests {
        @Test func aCheckThatIsDatedInTheFutureMeetsNoMaximumAge() throws {
            let site = try #require(Provider.shared)
            let person = try Person(on: site.stack)
            try person.sql("UPDATE usersession SET checked_at = checked_at + INTERVAL 1 DAY WHERE user_id = {id}")
            let signIn = try site.app.authorize(person.browser, ["max_age": "10000"])
            #expect(signIn.signInFields["confirm"] == "1")
            try person.confirm()
            #expect(try person.browser.get(signIn.returnPath).redirectFields["code"] != nil)
        }
    }
}
