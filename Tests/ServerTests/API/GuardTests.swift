import Foundation
import Harness
import LatchkeyWire
import Posix
import Settings
import SoftwareAuthenticator
import Testing

@Suite struct GuardTests {
    private static let protected: [String] = [
        "readUser", "updateUser", "logout", "deleteUser", "verify", "confirm", "addPasskey", "listPasskeys",
        "renamePasskey", "deletePasskey", "listSessions", "listActivity", "revokeSession", "createRecoveryCodes",
        "createLink",
    ]

    @Test func noProtectedOperationAnswersWithoutASession() throws {
        let stack = try Stack()
        let (owner, thief) = (App(stack), App(stack))
        try owner.signUp()
        let token = try #require(owner.token)
        let cookie = try #require(owner.http.cookies["latchkey_session"])
        let forged = Base64.url((Base64.decode(token) ?? []).prefix(16) + Array(repeating: 0, count: 32))
        // A cookie session's token is no good alone, and neither secret can stand in for the other.
        let attempts: [(token: String?, cookie: String?)] = [
            (nil, nil), (token, nil), (cookie, nil), (token, token), (forged, forged), ("", ""),
        ]
        for attempt in attempts {
            thief.token = attempt.token
            thief.http.cookies["latchkey_session"] = attempt.cookie
            for operation in Self.protected { #expect(try thief.call(operation).verdict == "401 not_signed_in") }
        }
        #expect(try owner.userID() != nil)
    }

    @Test func theCookieAloneServesOnlyVerifyAndPostsFromOurOrigin() throws {
        let app = App(try Stack(), .browser)
        try app.signUp()
        let origin = ["Origin": app.stack.origin]
        #expect(try app.call("readUser").status == 200)
        #expect(try app.call("readUser", headers: ["Origin": ""]).status == 401)
        #expect(try app.call("readUser", headers: ["Authorization": "Bearer wrong"]).status == 401)
        #expect(try app.call("readUser", headers: ["Authorization": "Basic YTpi"]).status == 200)
        for operation in ["read", "delete", "logout", "update&credo=x"] {
            #expect(try app.http.get("/?operation=\(operation)", headers: origin).status == 401)
        }
        let elsewhere = ["Authorization": "Bearer another-apps", "Origin": "https://example.test"]
        #expect(try app.http.get("/?operation=verify", headers: elsewhere).status == 200)
    }

    @Test func aTokenWorksOnlyWithItsOwnCookie() throws {
        let stack = try Stack()
        let (first, second) = (App(stack), App(stack))
        try second.signIn(with: try first.signUp())
        second.token = first.token
        #expect(try second.userID() == nil)
    }

    @Test func refusesForeignOriginsAndGivesOursCORS() throws {
        let app = App(try Stack([.origins: "http://localhost:{port},https://app.localhost"]))
        try app.signUp()
        for origin in ["https://example.test", "null", "https://app.localhost.example.test"] {
            let answer = try app.call("updateUser", ["credo": "x"], headers: ["Origin": origin])
            #expect(answer.verdict == "403 foreign_origin")
            #expect(answer.header("Access-Control-Allow-Origin") == nil)
            #expect(try app.http.get("/?operation=createLink", headers: ["Origin": origin]).status == 403)
            #expect(try app.http.send("OPTIONS", "/?operation=login", headers: ["Origin": origin]).status == 403)
        }
        let twice = ["Origin": "https://app.localhost", "origin": "https://example.test"]
        #expect(try app.call("readUser", headers: twice).verdict == "403 foreign_origin")

        let preflight = try app.http.send("OPTIONS", "/?operation=login", headers: ["Origin": "https://app.localhost"])
        #expect(preflight.status == 204)
        #expect(preflight.header("Access-Control-Allow-Headers")?.contains("Authorization") == true)
        let answer = try app.call("readUser", headers: ["Origin": "https://app.localhost"])
        #expect(answer.header("Access-Control-Allow-Origin") == "https://app.localhost")
        #expect(answer.header("Access-Control-Allow-Credentials") == "true")
        #expect(answer.json["credo"]?.string == "")
    }

    @Test func anOriginThatOnlyAppsSignCannotUseTheCookie() throws {
        let stack = try Stack([
            .rpID: "example.test", .origins: "https://login.example.test", .appleApps: "ABCDE12345.test.example.app",
        ])
        let app = App(stack, .browser)
        let passkey = try app.signUp()
        let answer = try app.call("createRecoveryCodes", headers: ["Origin": "https://example.test"])
        #expect(answer.verdict == "403 foreign_origin")
        #expect(answer.header("Access-Control-Allow-Origin") == nil)
        #expect(try stack.count("usergrant") == 0)
        #expect(try App(stack).signIn(with: passkey) { $0.client.origin = "https://example.test" }.status == 200)
    }

    @Test func cookiesAreHostOnlyAndSecureOnHTTPS() throws {
        let app = App(
            try Stack([.rpID: "example.test", .origins: "https://example.test"]))
        let cookies = try app.call("createUser", try app.draft().registration.signed().json).headers(
            named: "Set-Cookie")
        #expect(
            cookies.map { $0.prefix { $0 != "=" } } == [
                "__Host-latchkey_session", "__Host-latchkey_recent", "__Host-latchkey_known",
            ])
        for cookie in cookies {
            #expect(["; Path=/;", "; HttpOnly", "; SameSite=Lax", "; Secure"].allSatisfy(cookie.contains))
            #expect(!cookie.contains("Domain"))
        }
    }

    @Test func sessionsEndWhenOldOrIdleAndUseKeepsThemAlive() throws {
        let stack = try Stack([.sessionSeconds: "7200", .sessionIdleSeconds: "3600"])
        let app = App(stack)
        let passkey = try app.signUp()
        let age = { (column: String, minutes: Int) in
            try stack.sql("UPDATE usersession SET \(column) = \(column) - INTERVAL \(minutes) MINUTE")
        }
        for _ in 0..<2 {
            _ = try age("last_seen_at", 59)
            #expect(try app.userID() != nil)
        }
        for (column, minutes) in [("last_seen_at", 61), ("created_at", 121)] {
            try app.signIn(with: passkey)
            _ = try age(column, minutes)
            #expect(try app.userID() == nil)
        }
    }

    @Test func verifyJudgesGroupAndAge() throws {
        let app = App(try Stack())
        try app.signUp("Zoë, x")
        try app.stack.sql("INSERT INTO usergroup SELECT id, 'staff' FROM user UNION SELECT id, 'ops' FROM user")
        let answer = try app.call("verify&group=staff&maxAge=600")
        #expect(answer.json == (try app.succeed("readUser")))
        #expect(answer.header("Latchkey-User-Id") == (try app.userID()))
        #expect(answer.header("Latchkey-Username") == "Zo%C3%AB%2C%20x")
        #expect(answer.header("Latchkey-Groups") == "ops,staff")
        #expect(try app.call("verify", ["group": "sales,staff"]).status == 200)
        for group in ["", "Staff", "staf", "ops staff", "sales,audit"] {
            #expect(try app.call("verify", ["group": group]).verdict == "403 not_in_group")
        }
        #expect(try app.stack.count("event WHERE refusal = 'not_in_group'") == 1)
        try app.stack.sql("UPDATE usersession SET checked_at = checked_at - INTERVAL 601 SECOND")
        #expect(try app.call("verify", ["maxAge": 600]).verdict == "401 fresh_check_required")
        #expect(try app.call("verify&maxAge=soon").verdict == "400 invalid_argument")
    }

    @Test func verifyRefusesARequirementThatItCannotBeSureOf() throws {
        let app = App(try Stack())
        try app.signUp()
        let requests: [(query: String, body: JSON)] = [
            ("", ["group": JSON.null]), ("&group=staff", ["group": "*"]), ("&group=staff", ["group": JSON.null]),
            ("", ["group": ["staff"]]), ("", ["groups": "staff"]), ("&group[]=staff", [:]), ("&Group=staff", [:]),
            ("", ["maxAge": JSON.null]), ("&maxAge=1", ["maxAge": 600]), ("&max_age=1", [:]),
        ]
        for (query, body) in requests {
            #expect(try app.call("verify" + query, body).verdict == "400 invalid_argument", "\(query) \(body.text)")
        }
        #expect(try app.call("verify&group=*&maxAge=600", ["group": "*", "maxAge": 600]).status == 200)
    }

    @Test func aLinkToVerifyWritesNoTextIntoEvents() throws {
        let app = App(try Stack(), .browser)
        try app.signUp()
        #expect(try app.http.get("/?operation=verify&group=call+555-0100").verdict == "403 not_in_group")
        #expect(try app.stack.count("event WHERE refusal = 'not_in_group'") == 1)
        #expect(try app.stack.count("event WHERE detail LIKE '%555%'") == 0)
    }

    @Test func returnsOnlyToOurOwnHosts() throws {
        let app = App(
            try Stack([.rpID: "example.test", .origins: "https://id.example.test"]))
        try app.stack.gate("wiki", at: "https://wiki.example.test")
        let allowed = [
            "https://id.example.test/a?b=//c": "https://id.example.test/a?b=//c", "/a": "https://id.example.test/a",
            "https://WIKI.example.test:8443?x": "https://wiki.example.test:8443/?x",
        ]
        for (url, expected) in allowed {
            #expect(try app.succeed("checkReturn", ["url": url])["url"]?.string == expected)
        }
        for url in [
            "https://evilexample.test/", "https://other.example.test/", "https://example.test.evil.test/",
            "https://example.test@evil.test/",
            "https://evil.test\\@example.test/", "https://evil.test\\.example.test/", "https://evil.test#.example.test",
            "//evil.test", "/\\evil.test", "/\t/evil.test", "http://id.example.test/",
            "javascript:alert(1)//example.test", "",
        ] {
            #expect(try app.call("checkReturn", ["url": url]).verdict == "400 foreign_return", "\(url)")
        }
    }

    @Test func aStoredKeyThatDoesNotDecodeIsTheServersFault() throws {
        let app = App(try Stack())
        let passkey = try app.signUp()
        for damaged in ["AAAA", "not base64!"] {
            try app.stack.sql("UPDATE usercredential SET public_key = '\(damaged)'")
            #expect(try app.signIn(with: passkey).verdict == "500 stored_key_unreadable")
        }
        #expect(try app.stack.count("event WHERE refusal = 'stored_key_unreadable' AND passkey_id IS NOT NULL") == 2)
        #expect(waitUntil(seconds: 10) { app.stack.poolLog.contains("stored_key_unreadable") })
    }

    @Test func secretsAreNeitherStoredNorLogged() throws {
        let stack = try Stack([.log: "requests"], accessLog: true)
        let app = App(stack)
        try app.signUp()
        let codes = try app.succeed("createRecoveryCodes")["codes"]?.array?.compactMap(\.string) ?? []
        let link = try #require(try app.succeed("createLink")["url"]?.string?.split(separator: "=").last)
        let answer = try app.call("update&credo=private-words")
        let sessionSecrets = [app.token, app.http.cookies["latchkey_session"]]
            .compactMap(\.self)
        let secrets = sessionSecrets + [String(link)] + codes + codes.map { $0.replacing("-", with: "") }
        try #require(secrets.count == 23)

        let stored = try stack.sql(
            """
            SELECT HEX(token_hash), HEX(cookie_hash) FROM usersession;
            SELECT HEX(secret_hash) FROM usergrant; SELECT * FROM event
            """
        ).joined().joined(separator: " ")
        let logs = stack.poolLog + stack.accessLog + stack.nginxLog
        for secret in secrets {
            #expect(!stored.contains(secret) && !logs.contains(secret))
            if let bytes = Base64.decode(secret) {
                #expect(!stored.contains(Hex.encode(bytes.suffix(12)).uppercased()))
            }
        }
        #expect(!logs.contains("private-words"))
        let lines = try stack.poolLog.split(separator: "\n").map { try JSON(parsing: Array($0.utf8)) }
        #expect(
            lines.first { $0["request_id"]?.string == answer.header("X-Request-Id") }?["operation"]?.string
                == "updateUser")
    }
}
