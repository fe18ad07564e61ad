import Harness
import LatchkeyWire
import Settings
import Testing

extension DialectTests {
    @Suite struct Routing {
        /// Written out, so that a slip in the server's own list is seen.
        private static let routes: [String: [String]] = [
            "vapor": ["GET /signup", "POST /makeCredential", "GET /authenticate", "POST /authenticate"],
            "hanko": [
                "GET /registration_initialize", "POST /registration_finalize", "GET /authentication_initialize",
                "POST /authentication_initialize", "POST /authentication_finalize", "GET /content", "GET /logout",
            ],
            "express": ["POST /register", "POST /challenge", "POST /finish"],
            "api": [
                "PUT /api/register", "PUT /api/login", "PUT /api/make-new-credential", "PUT /api/verify-assertion",
            ],
        ]
        private static let allRoutes: [String] = routes.values.joined().sorted()

        @Test(arguments: ["none", "vapor", "hanko", "express,api"])
        func theSiteKeepsEveryRequestThatNoDialectClaims(_ dialects: String) throws {
            let stack = try Stack([.dialects: dialects], locations: "location ~ ^/(?!content)[a-z] { return 418; }")
            let paths = Set(Self.allRoutes.map { $0.drop { $0 != "/" } }).subtracting(["/content"])
            var claimed: Set<String> = try stack.client().get("/content").status == 307 ? ["GET /content"] : []
            for method in ["GET", "HEAD", "POST", "PUT", "DELETE"] {
                for path in paths where try stack.client().send(method, String(path)).status != 418 {
                    claimed.insert("\(method) \(path)")
                }
            }
            #expect(claimed == Set(dialects.split(separator: ",").flatMap { Self.routes[String($0)] ?? [] }))
        }

        @Test func theSitesOwnPagesReplaceOurs() throws {
            let stack = try Stack()
            try stack.folder.write("www/content.html", "own content")
            try stack.folder.write("www/register", "own form")
            #expect(try stack.client().get("/content").text == "own content")
            #expect(try stack.client().get("/register").text == "own form")
        }

        @Test(arguments: allRoutes)
        func onlyAllowedOriginsGetAnswers(_ route: String) throws {
            let (stack, words) = (try SharedStack.current, route.split(separator: " ").map(String.init))
            for (origin, isAllowed) in [(stack.origin, true), ("https://example.org", false)] {
                let preflight = try stack.client().send(
                    "OPTIONS", words[1], headers: ["Origin": origin, "Access-Control-Request-Method": words[0]])
                #expect(preflight.status == (isAllowed ? 204 : 403))
                #expect((preflight.header("Access-Control-Allow-Methods") ?? "").contains(words[0]) == isAllowed)
                let answer = try stack.client().send(words[0], words[1], headers: ["Origin": origin])
                #expect((answer.status == 403 && answer.code == "foreign_origin") != isAllowed, "\(answer)")
                for response in [preflight, answer] {
                    #expect(response.header("Access-Control-Allow-Origin") == (isAllowed ? origin : nil))
                }
            }
        }

        @Test(arguments: [
            "POST /makeCredential", "POST /authenticate", "POST /registration_finalize",
            "POST /authentication_finalize",
            "POST /register", "POST /finish", "PUT /api/register", "PUT /api/make-new-credential",
            "PUT /api/verify-assertion",
        ])
        func aBodyThatMakesNoSenseGetsAClearError(_ route: String) throws {
            let words = route.split(separator: " ").map(String.init)
            let device = try ScriptedDevice(Self.routes["express"]?.contains(route) == true ? .express : .hankoIOS)
            let bodies = [
                "", "{", "[]", "{}", #"{"username":1,"login":[],"userID":{},"response":1}"#,
                #"{"attestation":{"clientDataJSON":{}},"assertion":{"clientDataJSON":"{"},"attestationObject":1}"#,
            ]
            for body in bodies {
                let answer = try device.http.send(words[0], words[1], body: Array(body.utf8))
                let code = try #require(answer.code, "\(answer)")
                #expect(code.hasPrefix("malformed_") || code == "invalid_argument", "\(answer)")
                device.expectRefusal(answer, 400, code)
            }
        }

        @Test func expressKeepsTheStatusOfWhatIsNoRefusal() throws {
            let server = try DatabaseServer()
            let http = try Stack(database: server.makeDatabase()).client()
            let huge = try http.send("POST", "/finish", body: Array(repeating: 32, count: 300_000))
            #expect(huge.status == 413)
            server.kill()
            let outage = try http.post("/register", json: ["username": "anyone"])
            #expect(outage.status == 503 && outage.header("Retry-After") != nil)
            #expect(outage.json["status"]?.string == "failed" && outage.code == "unavailable")
        }
    }
}
