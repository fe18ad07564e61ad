import Harness
import LatchkeyWire
import Posix
import Settings
import Testing

/// Latchkey has its host to itself, or is embedded in one site and serves only that site.
struct FirstHostTests {
    private static let locations: String =
        Gated.location("/app/", group: "*", Gated.passToEcho)
        + "location /greeting/ { include snippets/latchkey-optional.conf; \(Gated.passToEcho) }"

    @Test func anEmbeddedGateClosesOnceLatchkeyGuardsAnythingElse() throws {
        let site = try Stack(locations: Self.locations, http: Gated.echoServer)
        let ada = try site.member("ada").app.http
        func verdicts() throws -> Set<String> {
            Set(
                try [ada, site.client()].flatMap { client in
                    try ["/app/", "/greeting/"].map { try client.get($0).verdict }
                })
        }
        #expect(try verdicts() == ["200", "401 not_signed_in"])

        try site.gate("wiki", at: "http://wiki.localhost")
        #expect(try verdicts() == ["403 gate_closed"])
        #expect(site.poolLog.contains("The gate is closed on localhost"))
        try site.latchkey("apps", "remove", "wiki").checked()
        #expect(try ada.get("/app/").status == 200)

        for setting in [[Key.adminGroup: "admin"], [.helpdeskGroup: "helpdesk"], [.oidc: "true"]] {
            try site.restartPool(setting)
            #expect(try verdicts() == ["403 gate_closed"], "\(setting)")
        }
    }

    @Test func theOtherOriginsKeepTheirFilesAndTheirGates() throws {
        let site = try Stack(
            [
                .rpID: "acme.localhost", .adminGroup: "admin",
                .origins: "http://login.acme.localhost:{port},http://acme.localhost:{port}",
            ], locations: Self.locations, http: Gated.echoServer)
        for name in ["page.html", "content.html"] { try site.folder.write("www/" + name, "<h1>Theirs</h1>") }
        let shop = HTTPClient(port: site.port, host: "acme.localhost:\(site.port)")
        #expect(
            try shop.get("/app/", headers: Gated.navigation).location.hasPrefix(
                "http://acme.localhost:\(site.port)/#return="))
        shop.cookies = try site.member("ada").app.http.cookies
        for path in ["/app/", "/page.html", "/content"] {
            #expect(try [shop, site.client()].map { try $0.get(path).status } == [200, 404], "\(path)")
        }
        for path in ["/", "/account", "/latchkey/admin", "/?operation=health"] {
            #expect(try site.client().get(path).status == 200, "\(path)")
        }
        // Only a block that shows the pool every spelling of a header may answer other proxies.
        #expect(try shop.get("/.latchkey/forward/x").status == 503)
    }

    @Test func aHostThatMaySignIsNeverGated() throws {
        let site = try Stack([.rpID: "example.test", .origins: "https://login.example.test,https://shop.example.test"])
        func add(_ origin: String, with settings: [String: String] = [:]) throws -> Outcome {
            try site.latchkey("apps", "add", origin, "--gate", origin, "--group", "*", "--json", environment: settings)
        }
        let apple = [Key.appleApps.name: "ABCDE12345.com.example.app"]
        for origin in ["https://login.example.test:8443", "https://SHOP.example.test", "https://example.test"] {
            let refused = try add(origin, with: apple)
            #expect(refused.status == 2 && (refused.output + refused.errors).contains("may use people's passkeys"))
        }
        #expect(try add("http://wiki.example.test").status == 2)
        #expect(try add("https://example.test").status == 0)
        #expect(try add("https://example.test:8443").output.contains("app_host_taken"))

        let start = try site.latchkey("serve", environment: apple)
        #expect(start.status != 0 && start.errors.contains("it is the gated host of the app"))
    }

    @Test func anOptionalLocationDoesNotNameAManagedAccount() throws {
        let site = try Stack(locations: Self.locations, http: Gated.echoServer)
        let ada = try site.member("ada")
        #expect(try ada.app.http.get("/greeting/").text == "\(ada.id)|ada|")
        try site.sql("UPDATE user SET account_external_id = '17'")
        #expect(try ada.app.http.get("/greeting/").text == "||")
    }

    @Test func nginxFilesOfAnotherVersionOpenNothing() throws {
        let check = """
            location = /old-check {
                fastcgi_param DOCUMENT_URI /; fastcgi_param QUERY_STRING operation=verify;
                fastcgi_param LATCHKEY_GATE 1; fastcgi_pass latchkey;
            }
            """
        let site = try Stack(locations: check)
        #expect(try site.member("ada").app.http.get("/old-check").status == 403)
    }
}
