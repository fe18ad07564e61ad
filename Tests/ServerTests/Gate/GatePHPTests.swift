import Foundation
import Harness
import LatchkeyWire
import Settings
import Testing

/// The manual's own PHP pattern, in a site that has an index.php and the usual location for it.
struct GatePHPTests {
    private static let page: String = """
        <?php echo "secret|", $_SERVER["REMOTE_USER"], "|", $_SERVER["HTTP_LATCHKEY_USER_ID"], "|",
            $_SERVER["HTTP_LATCHKEY_USERNAME"], "|", $_SERVER["HTTP_LATCHKEY_GROUPS"];
        """

    private let php: PHPServer
    private let site: Stack

    init() throws {
        php = try PHPServer()
        let manual = try DocumentationPage("guides/embed-in-a-site.md")
        let pattern = try #require(manual.blocks("nginx").first { $0.contains("fastcgi-php.conf") })
        let pass = "include snippets/fastcgi-php.conf; fastcgi_pass unix:\(php.socket);"
        let locations = [
            "location / { try_files $uri $uri/ /index.php$is_args$args; }",
            #"location ~ \.php(/|$) { \#(pass) }"#,
            pattern.replacingOccurrences(of: "/run/php/php8.2-fpm.sock", with: php.socket),
            Gated.location("/forgetful/", group: "staff", #"location ~ \.php$ { \#(pass) }"#),
            Gated.location("/upload/", group: "*", "client_max_body_size 32m; \(pass)"),
        ]
        site = try Stack([.basePath: "/auth/"], locations: locations.joined(separator: "\n"))
        try site.folder.write(
            "www/index.php", #"<?php session_start(); echo "visit ", $_SESSION["n"] = ($_SESSION["n"] ?? 0) + 1;"#)
        try site.folder.write("www/upload/size.php", #"<?php echo strlen(file_get_contents("php://input"));"#)
        for name in ["private/index.php", "private/page.php", "forgetful/page.php"] {
            try site.folder.write("www/" + name, Self.page)
        }
    }

    @Test func letsNoSpellingOfAPathSlipPast() throws {
        let (alice, bob) = (try site.member("alice", of: "staff").app, try site.member("bob").app)
        let paths = [
            "/private/page.php", "/private/page.php/extra", "/private/", "/private/pretty/url", "//private//page.php",
            "/%70rivate/page.php", "/private%2Fpage.php", "/auth/../private/page.php", "/private/page.%70hp",
            "/index.php/../private/page.php", "/.latchkey/../private/page.php",
        ]
        for path in paths {
            #expect(try site.client().get(path).status == 401, "\(path)")
            #expect(try bob.http.get(path).status == 403, "\(path)")
            #expect(try alice.http.get(path).text.hasPrefix("secret|"), "\(path)")
        }
    }

    @Test func givesPHPAnIdentityThatCannotBeForged() throws {
        let alice = try site.member("alice", of: "staff")
        for path in ["/private/page.php", "/private/", "/private/pretty/url"] {
            let answer = try alice.app.http.get(path, headers: Gated.forgeries)
            #expect(answer.text == "secret|\(alice.id)|\(alice.id)|alice|staff")
        }
    }

    @Test func servesNoSourceAndNoDotFile() throws {
        try site.folder.write("www/private/.env", "PASSWORD=1")
        let alice = try site.member("alice", of: "staff").app.http
        #expect(try alice.get("/private/.env").status == 403 && !alice.get("/private/page.php").text.contains("<?php"))
    }

    @Test func closesANestedLocationThatNamesNoGroup() throws {
        #expect(try site.member("alice", of: "staff").app.http.get("/forgetful/page.php").status == 403)
    }

    @Test func leavesTheSiteItsIndexAndItsSession() throws {
        let visitor = App(site, .browser)
        #expect(try visitor.http.get("/").text == "visit 1")
        try visitor.signUp("alice")
        #expect(try visitor.http.get("/index.php?operation=logout").text == "visit 2")
        #expect(try visitor.http.get("/auth/index.php?operation=verify").json["username"]?.string == "alice")
        try visitor.succeed("logout")
        #expect(try visitor.http.get("/account").text == "visit 3")
        let redirect = try visitor.http.get("/private/", headers: Gated.navigation)
        #expect(redirect.header("Location")?.hasPrefix(site.origin + "/auth/#return=") == true)
    }

    @Test func passesALargeUpload() throws {
        let body = [UInt8](repeating: 65, count: 20 << 20)
        let alice = try site.member("alice").app
        #expect(try alice.http.send("PUT", "/upload/size.php", body: body).text == "\(body.count)")
        #expect(try site.client().send("PUT", "/upload/size.php", body: body).status == 401)
    }
}
