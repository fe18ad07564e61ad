import Foundation
import Harness
import LatchkeyWire
import Posix
import Testing

struct GateAdmissionTests {
    private let site: Stack

    init() throws {
        let locations = [
            Gated.location("/staff/", group: "staff"), Gated.location("/any/", group: "*"),
            Gated.location("/unset/", group: nil), Gated.location("/empty/", group: ""),
            Gated.location("/vault/", group: "*", "set $latchkey_max_age 300;"),
            Gated.location("/typo/", group: "*", "set $latchkey_max_age 5m;"),
            Gated.location("/app/", group: "*", Gated.passToEcho),
            Gated.location("/secrets/", group: "*", "proxy_pass http://unix:{folder}/secrets.sock;"),
            Gated.location("/grpc/", group: "*", "grpc_pass unix:{folder}/grpc.sock;"),
        ]
        let secrets = #"server { listen unix:{folder}/secrets.sock; return 200 "$http_cookie|$http_authorization"; }"#
        site = try Stack(locations: locations.joined(), http: Gated.echoServer + secrets)
        for folder in ["staff", "any", "unset", "empty", "vault", "typo"] {
            try site.folder.write("www/\(folder)/index.html", "secret")
        }
    }

    @Test func sendsABrowserToSignInAndRefusesOtherClients() throws {
        let stranger = site.client()
        let redirect = try stranger.get("/staff/?a=1&b=%26", headers: Gated.navigation)
        #expect(redirect.status == 302)
        let back = PercentEncoding.encode(site.origin + "/staff/?a=1&b=%26")
        #expect(redirect.header("Location") == "\(site.origin)/#return=\(back)")
        #expect(redirect.header("Cache-Control") == "no-store")

        #expect(try stranger.get("/staff/").verdict == "401 not_signed_in")
        #expect(try stranger.post("/app/", json: [:], headers: Gated.navigation).verdict == "401 not_signed_in")
        let elsewhere = try stranger.get("/staff/", headers: ["Accept": "text/html", "Host": "elsewhere.test"])
        #expect(elsewhere.location == "\(site.origin)/#return=" + PercentEncoding.encode(site.origin + "/staff/"))
    }

    @Test func admitsOnlyTheGroupThatTheLocationNames() throws {
        let (alice, bob) = (try site.member("alice", of: "staff").app, try site.member("bob", of: "staffers").app)
        let page = try alice.http.get("/staff/")
        #expect(page.text == "secret")
        #expect(page.cacheControl == "no-cache, private")
        #expect(try bob.http.get("/any/").text == "secret")

        #expect(try bob.http.get("/staff/?group=*").verdict == "403 not_in_group")
        for (name, value) in Gated.forgedHeaders.merging(["Latchkey-Gate-Group": "*"], uniquingKeysWith: { $1 }) {
            #expect(try alice.http.get("/staff/", headers: [name: value]).verdict == "403 forged_header")
        }
        let refusal = try bob.http.get("/staff/", headers: Gated.navigation)
        #expect(refusal.status == 403 && refusal.text.contains("No access"))
        for path in ["/unset/", "/empty/"] {
            #expect(try alice.http.get(path + "?group=staff").status == 403)
            #expect(try site.client().get(path, headers: Gated.navigation).status == 403)
        }
    }

    @Test func closesAtOnceWhenTheGroupOrTheSessionGoes() throws {
        let alice = try site.member("alice", of: "staff").app
        #expect(try alice.http.get("/staff/").status == 200)
        try site.latchkey("users", "group", "alice", "remove", "staff").checked()
        #expect(try alice.http.get("/staff/").status == 403)

        #expect(try alice.http.get("/any/").status == 200)
        try site.latchkey("users", "logout", "alice").checked()
        #expect(try alice.http.get("/any/").status == 401)
    }

    @Test func demandsARecentPasskeyCheck() throws {
        let alice = try site.member("alice").app
        #expect(try alice.http.get("/vault/").status == 200)
        #expect(try alice.http.get("/typo/").status == 503)

        try site.sql("UPDATE usersession SET checked_at = checked_at - INTERVAL 301 SECOND")
        #expect(try alice.http.get("/vault/?maxAge=9999").status == 401)
        #expect(
            try alice.http.get("/vault/", headers: Gated.navigation).header("Location")?.hasSuffix("&confirm=1") == true
        )
        #expect(try alice.http.get("/any/").status == 200)
    }

    @Test func givesAProxiedAppAnIdentityThatCannotBeForged() throws {
        let zoe = try site.member("Zoë Q", of: "ops", "staff")
        #expect(try zoe.app.http.get("/app/", headers: Gated.forgeries).text == "\(zoe.id)|Zo%C3%AB%20Q|ops,staff")

        let nameless = App(site, .browser)
        try nameless.signUp()
        let id = try #require(try nameless.userID())
        #expect(try nameless.http.get("/app/", headers: Gated.forgeries).text == "\(id)||")
        #expect(try nameless.http.get("/grpc/", headers: Gated.forgeries).text == "\(id)||")
        #expect(try site.client().get("/app/", headers: Gated.forgeries).status == 401)
    }

    @Test func keepsItsConnectionToThePoolAndStoresNothing() throws {
        let cookies = try site.member("alice").app.http.cookies
        try site.restartPool()
        let alice = site.client()
        alice.cookies = cookies
        // nginx keeps a connection for only a second, which a busy machine may miss.
        let isKept = try waitUntil(seconds: 30) {
            try alice.get("/any/index.html").status == 200 && alice.get("/staff/").status == 403
                && !site.metricsClient().get("/metrics").text.contains("latchkey_idle_connections 0")
        }
        #expect(isKept)
        #expect(!site.nginxLog.contains("/dev/null"))
        #expect(try FileManager.default.subpathsOfDirectory(atPath: site.folder.path + "/run/fastcgi") == [])
    }

    @Test func admitsATokenSession() throws {
        let app = App(site, .token)
        try app.signUp("alice")
        #expect(
            try site.client().get("/any/", headers: ["Authorization": "Bearer \(app.token ?? "")"]).text == "secret")
    }

    @Test func keepsTheSessionFromTheApp() throws {
        let (native, token) = (App(site), App(site, .token))
        for app in [native, token] {
            try app.signUp()
            app.http.cookies.merge(["a": "1", "latchkey_d": "x", "latchkey_q": "", "latchkeys": "2", "z": "3"]) { $1 }
            #expect(
                try app.http.get("/secrets/", headers: ["Authorization": "Bearer \(app.token ?? "")"]).text
                    == "a=1; latchkeys=2; z=3|")
        }
        let own = "Bearer " + String(repeating: "a", count: 64)
        #expect(try native.http.get("/secrets/", headers: ["Authorization": own]).text.hasSuffix("|" + own))
    }

    @Test func refusesAnotherOriginsPostWithTheCookieButNotWithAToken() throws {
        let (foreign, token) = (["Origin": "http://other.localhost"], App(site, .token))
        #expect(
            try site.member("alice").app.http.post("/app/", json: [:], headers: foreign).verdict == "403 cross_origin")
        try token.signUp()
        let headers = foreign.merging(["Authorization": "Bearer \(token.token ?? "")"]) { $1 }
        #expect(try site.client().post("/app/", json: [:], headers: headers).status == 200)
    }

    @Test func keepsItsOwnLocationsInternal() throws {
        let alice = try site.member("alice").app
        for name in ["check", "pool", "refused", "callback", "forbidden", "error", "identify", "anonymous", "page"] {
            #expect(try alice.http.get("/.latchkey/\(name)").status == 404)
        }
    }
}
