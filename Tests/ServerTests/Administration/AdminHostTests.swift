import Harness
import LatchkeyWire
import Posix
import Settings
import Testing

/// What nginx and the gate make of `ADMIN_ORIGIN`.
@Suite struct AdminHostTests {
    private static let settings: [Key: String] = [
        .rpID: "acme.localhost", .origins: "http://acme.localhost:{port},http://admin.acme.localhost:{port}",
        .adminOrigin: "http://admin.acme.localhost:{port}", .adminGroup: "admin",
    ]

    @Test func theSiteServesOnlyLatchkeyThere() throws {
        let site = try Stack(Self.settings, locations: "location = /app { return 200 app; }")
        for name in ["page.html", "content.html"] { try site.folder.write("www/" + name, "<h1>Theirs</h1>") }
        let adminHost = ["Host": "admin.acme.localhost:\(site.port)"]
        for path in ["/app", "/page.html", "/content"] {
            #expect(try site.client().get(path).status == 200, "\(path)")
            #expect(try site.client().get(path, headers: adminHost).status == 404, "\(path)")
        }
        for path in ["/", "/account", "/latchkey/admin", "/latchkey/admin.js", "/?operation=health"] {
            #expect(try site.client().get(path, headers: adminHost).status == 200, "\(path)")
        }
        let report = try site.latchkey("doctor", site.origin).checked()
        #expect(report.contains("http://admin.acme.localhost:\(site.port)/ answers through nginx"))
    }

    @Test func aGateThereAdmitsNobody() throws {
        let port = try freePort()
        let own = """
            server {
                listen 127.0.0.1:\(port);
                \(try Gated.gateServer())
                \(Gated.location("/", group: "*", Gated.passToEcho))
            }
            """
        let site = try Stack(Self.settings, http: Gated.echoServer + own)
        let (member, _) = try site.member("bob")
        let client = HTTPClient(port: port)
        client.cookies = member.http.cookies
        #expect(try client.get("/", headers: ["Host": "acme.localhost"]).status == 200)
        #expect(try client.get("/", headers: ["Host": "Admin.acme.localhost:\(port)"]).status == 403)
        #expect(waitUntil(seconds: 10) { site.poolLog.contains("The gate is closed on admin.acme.localhost") })
    }
}
