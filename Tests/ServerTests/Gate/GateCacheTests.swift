import Harness
import Testing

/// The gate behind a real caching nginx, which keeps whatever it is not told to leave alone.
struct GateCacheTests {
    private static let ownHeader: String = "add_header X-Frame-Options DENY;"
    private static let privateHeader: String = "add_header Cache-Control $latchkey_private always;"

    /// Each location's path and own lines. The app says whatever the query's `say` does, and by default `public`.
    private static let closed: [String: String] = [
        "/file/": "", "/header/": ownHeader, "/expires/": "expires 1y;", "/app/": Gated.passToEcho,
        "/app-header/": Gated.passToEcho + ownHeader, "/says-public/": "add_header Cache-Control public;",
        "/expires-header/": "expires 1y;" + ownHeader + privateHeader,
    ]

    private static let servers: String = """
        expires 1h;
        proxy_cache_path cache keys_zone=front:1m;
        server {
            listen unix:{folder}/front.sock;
            expires off;
            location / {
                proxy_cache front;
                proxy_cache_valid 200 404 10m;
                proxy_pass http://127.0.0.1:{port};
            }
        }
        map $arg_say $app_says { "" "public, max-age=3600"; field 'private="x", max-age=60'; default $arg_say; }
        server {
            listen unix:{folder}/app.sock;
            expires off;
            add_header Cache-Control $app_says always;
            add_header CDN-Cache-Control max-age=60 always;
            add_header Surrogate-Control max-age=60 always;
            if ($arg_missing) { return 404 secret; }
            return 200 "secret$http_latchkey_username";
        }
        """

    @Test func letsNoSharedCacheKeepAGatedAnswerAndLosesNoHeader() throws {
        let others = [
            "add_header Content-Security-Policy sandbox always;",
            Gated.location("/open/", group: "*", "set $latchkey_cacheable on;" + Gated.passToEcho),
            "location /optional/ { include snippets/latchkey-optional.conf; \(Gated.passToEcho) \(Self.ownHeader) }",
            "location /ungated/ { \(Gated.passToEcho) }",
        ]
        let site = try Stack(
            locations: (Self.closed.map { Gated.location($0, group: "*", $1) } + others).joined(), http: Self.servers)
        for path in Self.closed.keys { try site.folder.write("www\(path)index.html", "secret") }
        let (alice, stranger) = (site.front(), site.front())
        alice.cookies = try site.member("alice").app.http.cookies

        for path in Self.closed.keys + ["/app/?missing=1", "/app/?say=field", "/app-header/?say=field"] {
            for headers in [[:], Gated.navigation] {
                #expect(try alice.get(path, headers: headers).text.hasPrefix("secret"), "\(path)")
                #expect(try stranger.get(path).status == 401, "\(path)")
            }
        }
        #expect(
            try [alice, stranger, alice].map { try $0.get("/optional/").text } == [
                "secretalice", "secret", "secretalice",
            ])

        // The opt-out also shows that the cache in front does keep what it may.
        #expect(try [alice, stranger].map { try $0.get("/open/").text } == ["secretalice", "secretalice"])

        for name in ["CDN-Cache-Control", "Surrogate-Control"] {
            let paths = ["/app/", "/app-header/", "/optional/", "/open/", "/ungated/"]
            #expect(try paths.map { try alice.get($0).headers(named: name).count } == [0, 0, 0, 1, 1])
        }

        let expected = [
            "/file/": "no-cache, private", "/expires/": "max-age=31536000, private",
            "/app/?say=private,max-age=60": "private,max-age=60", "/ungated/": "public, max-age=3600",
        ]
        for (path, directives) in expected {
            let answer = try alice.get(path)
            #expect(answer.cacheControl == directives, "\(path)")
            #expect(answer.header("Content-Security-Policy") == "sandbox", "\(path)")
            #expect(answer.header("Referrer-Policy") == nil, "\(path)")
        }
        #expect(try alice.get("/app-header/?say=no-store", headers: Gated.navigation).cacheControl == "no-store")
        #expect(try alice.get("/file/", headers: Gated.navigation).cacheControl.contains("no-store"))
        #expect(try stranger.get("/").header("Referrer-Policy") == "same-origin")
    }
}

extension Stack {
    fileprivate func front() -> HTTPClient {
        HTTPClient(socket: folder.path + "/front.sock", keeping: self)
    }
}
