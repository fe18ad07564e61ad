import Harness
import LatchkeyWire
import Testing

extension OpenID {
    /// What one account can store is bounded, and a revocation touches none of its codes and tokens.
    struct BoundsTests {
        private let site: Provider
        private let person: Person
        private let app: OpenIDApp
        private let inbox: Inbox

        init() throws {
            site = try #require(Provider.shared)
            person = try Person(on: site.stack)
            inbox = try Inbox()
            app = try OpenIDApp(on: site.stack, telling: inbox.url)
        }

        /// Rows like the app's one row, but newer, and of other sessions.
        private func copyAuthorization(times: Int) throws {
            try person.sql(
                """
                INSERT INTO appauthorization (id, app_id, holder, session_id, scopes, checked_at, code_hash, redirect_uri,
                    code_expires_at)
                SELECT CONCAT(x'ff', RANDOM_BYTES(15)), app_id, holder, RANDOM_BYTES(16), scopes, checked_at, code_hash, '',
                    code_expires_at + INTERVAL 1000 MICROSECOND
                FROM seq_1_to_\(times), appauthorization WHERE app_id = '\(app.id)'
                """)
        }

        private func addAppSessions(_ count: Int) throws {
            try person.sql(
                """
                INSERT INTO appsession (session_id, app_id, user_id, signed_in_at)
                SELECT RANDOM_BYTES(16), '\(app.id)', {id}, UTC_TIMESTAMP() + INTERVAL 1 HOUR FROM seq_1_to_\(count)
                """)
        }

        @Test func onlyTheNewestCodesWork() throws {
            let oldest = try app.code(for: person.browser)
            try copyAuthorization(times: 99)
            let newest = try app.code(for: person.browser)
            #expect(try site.stack.count("appauthorization WHERE app_id = '\(app.id)'") == 100)
            #expect(try [oldest, newest].map { try app.exchange($0).status } == [400, 200])
        }

        @Test func onlyTheNewestSignInsWorkAndCodesPushOutNone() throws {
            let oldest = try app.signIn(person.browser)
            let elsewhere = try site.app.signIn(person.browser)
            try copyAuthorization(times: 999)
            _ = try app.code(for: person.browser)
            #expect(try app.userinfo(oldest.access).status == 200)
            let newest = try app.signIn(person.browser)
            #expect(try [oldest, newest, elsewhere].map { try app.userinfo($0.access).status } == [401, 200, 200])
        }

        @Test func onlyTheNewestAccessTokensWork() throws {
            let oldest = try app.signIn(person.browser)
            try person.sql(
                """
                INSERT INTO apptoken (id, authorization_id, holder, token_hash, scopes, expires_at)
                SELECT CONCAT(x'ff', RANDOM_BYTES(15)), RANDOM_BYTES(16), holder, code_hash, '', NOW() + INTERVAL 1 DAY
                FROM seq_1_to_999, appauthorization WHERE app_id = '\(app.id)'
                """)
            #expect(try app.userinfo(oldest.access).status == 200)
            let newest = try OpenIDApp.Tokens(app.refresh(oldest.refresh))
            #expect(try [oldest, newest].map { try app.userinfo($0.access).status } == [401, 200])
        }

        @Test func anAppIsToldOfASessionBeforeItIsForgottenAndNoOtherAppIs() throws {
            _ = try site.app.signIn(person.browser)
            let oldest = try app.signIn(person.browser)
            try addAppSessions(998)
            _ = try app.signIn(person.elsewhere().http)
            try site.stack.awaitDeliveries(to: app.id)
            #expect(inbox.sids == [oldest.sid])
            #expect(try site.stack.count("appsession WHERE user_id = '\(person.id)'") == 1000)
            #expect(try person.logouts()[site.app.id] == "null")
        }

        @Test func anAccountCannotFillTheOutbox() throws {
            try addAppSessions(1000)
            try person.sql(
                """
                INSERT INTO delivery (kind, receiver_id, session_id, user_id, state, due_at)
                SELECT 'logout', '\(app.id)', RANDOM_BYTES(16), {id}, 'tried', UTC_TIMESTAMP() + INTERVAL 5 MINUTE
                FROM seq_1_to_2000
                """)
            let code = try app.code(for: person.browser)
            #expect(try app.exchange(code).oauthVerdict == "503 temporarily_unavailable")
            try person.sql("DELETE FROM delivery WHERE user_id = {id}")
            #expect(try app.exchange(code).status == 200)
        }

        @Test func nothingCascadesIntoCodesOrTokens() throws {
            let keys = """
                information_schema.referential_constraints
                WHERE constraint_schema = DATABASE() AND table_name IN ('appauthorization', 'apptoken')
                """
            #expect(try site.stack.count(keys) == 0)
        }

        @Test func anAppThatIsAddedAgainGetsNoTokenBack() throws {
            let options = ["--client-id", "fixed-" + person.name]
            let first = try OpenIDApp(on: site.stack, isPublic: true, options: options)
            let (tokens, code) = (try first.signIn(person.browser), try first.code(for: person.browser))
            try site.stack.json("apps", "remove", first.id)
            let second = try OpenIDApp(on: site.stack, isPublic: true, options: options)
            let answers = [
                try second.userinfo(tokens.access), try second.refresh(tokens.refresh), try second.exchange(code),
            ]
            #expect(answers.map(\.status) == [401, 400, 400])
            #expect(try second.userinfo(second.signIn(person.browser).access).status == 200)
        }
    }
}
