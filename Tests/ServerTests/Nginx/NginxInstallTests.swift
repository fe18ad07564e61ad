import Addresses
import Foundation
import Harness
import NginxSite
import Posix
import Settings
import Testing

/// `latchkey nginx --install` on a private nginx folder. InstallTests runs it on a whole machine.
struct NginxInstallTests {
    private static let main: String = "conf.d/latchkey.conf"
    private static let server: String = "snippets/latchkey-server.conf"

    private let tree: NginxTree
    private let port: Int
    private let values: [Key: String]

    init() throws {
        tree = try NginxTree(in: TemporaryFolder())
        port = try freePort()
        values = [
            .rpID: "localhost", .origins: "http://localhost:\(port)", .basePath: "/auth/",
            .listen: tree.root.path + "/pool.sock", .database: "mariadb://x@localhost/x?socket=\(tree.root.path)/none",
        ]
    }

    private func latchkey(_ words: [String], _ overrides: [Key: String] = [:]) throws -> Outcome {
        let settings = try tree.root.write("latchkey.env", SettingsFile.text(values.merging(overrides) { $1 }))
        let folder = words == ["nginx"] ? [] : ["--nginx-dir", tree.path]
        return try Programs.run([Programs.latchkey] + words + ["--config", settings] + folder)
    }

    private func install(_ words: String..., with overrides: [Key: String] = [:]) throws -> Outcome {
        try latchkey(["nginx", "--install"] + words, overrides)
    }

    /// The command would log to /var/log, so a whole site is installed through the library.
    @discardableResult
    private func installSite(
        listen: [ListenAddress] = [], adding parts: Set<NginxSite.Part> = [], with overrides: [Key: String] = [:]
    ) throws -> [String] {
        try tree.install(Settings(SettingValues(values.merging(overrides) { $1 })), listen: listen, adding: parts)
    }

    /// Sets Latchkey up inside a server block of the operator's, which is enabled by a link as on Debian.
    private func addToOwnSite() throws {
        #expect(try install("--part", "server").checked().contains("include snippets/latchkey-server.conf;"))
        let own = "server { include \(Self.server); listen 127.0.0.1:\(port); server_name localhost; return 200 home; }"
        try Files.makeFolder(tree.path + "/sites-enabled")
        symlink(try tree.write("sites-available/own", own), tree.path + "/sites-enabled/own")
    }

    private func everyFile() throws -> [String: String] {
        let names = try FileManager.default.subpathsOfDirectory(atPath: tree.path)
        return Dictionary(uniqueKeysWithValues: names.filter { !$0.contains("previous") }.map { ($0, tree.read($0)) })
    }

    @Test func refreshesExactlyThePartsInUseWhereverTheyAre() throws {
        try addToOwnSite()
        let moved = try tree.write("sites-available/passkeys", tree.read(Self.main))
        symlink(moved, tree.path + "/sites-enabled/a-passkeys")
        rename(tree.path + "/" + Self.main, tree.path + "/conf.d/latchkey.conf.bak")
        chmod(moved, 0o640)
        let before = try everyFile()

        #expect(try latchkey(["doctor"]).output.contains("nginx's files match"))
        #expect(try latchkey(["doctor"], [.basePath: "/id/"]).output.contains("\(moved) is out of date"))
        try install(with: [.basePath: "/id/"]).checked()
        let changed = try everyFile().filter { before[$0.key] != $0.value }.keys
        #expect(Set(changed) == ["sites-available/passkeys", "sites-enabled/a-passkeys", Self.server])
        #expect(try FileManager.default.attributesOfItem(atPath: moved)[.posixPermissions] as? Int == 0o640)
        #expect(tree.read("latchkey.previous/sites-available_passkeys") == before["sites-available/passkeys"])

        let nginx = try tree.start()
        defer { nginx.stop() }
        #expect(try HTTPClient(port: port).get("/").text == "home")
        #expect(try HTTPClient(port: port).get("/id/?operation=health").verdict == "502 unavailable")
    }

    @Test func changesNothingWhenASettingOrNginxObjects() throws {
        try addToOwnSite()
        try tree.write("conf.d/broken.conf", "no_such_directive;")
        let before = try everyFile()
        #expect(try install(with: [.rateLimit: "fifty"]).status == 2)
        let refused = try install("--part", "gate-server", with: [.basePath: "/id/"])
        #expect(refused.status == 1 && refused.errors.contains("no_such_directive"))
        #expect(try everyFile() == before)
    }

    @Test func fillsFilesThatWereLeftEmpty() throws {
        try addToOwnSite()
        let before = try everyFile()
        for name in [Self.main, Self.server] { try tree.write(name, "") }
        #expect(try latchkey(["doctor"]).output.contains("problem  \(tree.path)/\(Self.main) is missing or empty"))
        try install().checked()
        #expect(try everyFile() == before)
    }

    @Test func overwritesAnEditOnlyWhenForced() throws {
        try addToOwnSite()
        let gate = "snippets/latchkey-gate.conf"
        let before = try everyFile()
        let edits = [
            (Self.server, tree.read(Self.server) + "gzip off;", "has been edited"),
            (gate, tree.read(gate) + "deny 192.0.2.1;", "deny 192.0.2.1"),
            (Self.main, "gzip off;", "was not written by"),
        ]
        for (name, text, words) in edits {
            try tree.write(name, text)
            let refused = try install()
            #expect(refused.status == 1 && refused.errors.contains(words) && tree.read(name) == text, "\(words)")
            try install("--force").checked()
            #expect(try everyFile() == before)
            #expect(tree.read("latchkey.previous/" + name.replacing("/", with: "_")) == text)
        }
        // Neither a comment nor another editor's line endings is an edit.
        try tree.write(Self.server, tree.read(Self.server).replacing("}\n", with: "}\r\n") + "# A note")
        try install().checked()
    }

    @Test func replacesOnlyRegularFiles() throws {
        let pipe = tree.root.path + "/pipe"
        mkfifo(pipe, 0o600)
        try Files.makeFolder(tree.path + "/snippets")
        symlink(pipe, tree.path + "/snippets/latchkey-gate.conf")
        #expect(try install("--part", "gate", "--force").errors.contains("not a regular file"))
    }

    @Test func keepsAWholeSitesAddresses() throws {
        let address = ListenAddress.tcp(host: "127.0.0.1", port: try freePort())
        #expect(try installSite(listen: [address]).first == "\(tree.path)/\(Self.main)")
        #expect(try installSite() == [])
        #expect(tree.read(Self.main).contains("listen \(address)"))
    }

    @Test func letsNoWholeSiteHideTheOperatorsOwn() throws {
        try addToOwnSite()
        let before = try everyFile()
        let refusal = #expect(throws: Failure.self) { try installSite(adding: [.site]) }
        #expect(refusal?.description.contains("already has a server block for localhost") == true)
        #expect(try everyFile() == before)

        try tree.writeSite(try latchkey(["nginx"]).checked())
        let report = try latchkey(["doctor"]).output
        #expect(report.contains("two server blocks for localhost") && report.contains("--install --part http"))
        try install("--part", "http", "--force").checked()
        #expect(try everyFile() == before)
    }

    @Test func takesNoHostOfTheOperatorsWhenItRefreshesASite() throws {
        let origin = { (host: String) in "http://\(host).localhost:\(port)" }
        let own = "server { listen 127.0.0.1:\(port); server_name team.localhost shop.localhost; return 200 home; }"
        try tree.write("sites-enabled/own", own)
        try installSite(with: [.rpID: "team.localhost", .origins: origin("login.team")])

        // A related origin's file is fetched from the RP ID's host.
        try installSite(with: [.rpID: "team.localhost", .origins: origin("login.team") + "," + origin("related")])
        let refusal = #expect(throws: Failure.self) {
            try installSite(with: [.rpID: "team.localhost", .origins: origin("login.team") + "," + origin("shop")])
        }
        #expect(refusal?.description.contains("already has a server block for shop.localhost") == true)

        let nginx = try tree.start()
        defer { nginx.stop() }
        #expect(try HTTPClient(port: port, host: "team.localhost").get("/").text == "home")
        let related = HTTPClient(port: port, host: "related.localhost")
        #expect(try related.get("/auth/?operation=health").verdict == "502 unavailable")
    }

    @Test func letsNoDollarInASettingNameAVariable() throws {
        // Each $ here is part of a longer character.
        let text = "\u{600}$http_x $\u{301}"
        let http = NginxSite(settings: try Settings(SettingValues(values.merging([.rpName: text]) { $1 })))
            .text(of: .http)
        #expect(Array(http.utf8).firstRange(of: "<title>\u{600}&#36;http_x &#36;\u{301}</title>".utf8) != nil)
        #expect(throws: SettingsError.self) {
            try Settings(SettingValues(values.merging([.siteRoot: "/" + text]) { $1 }))
        }
    }

    @Test func givesTheFirstOriginABlockOfItsOwnAndLeavesAnEmbeddingSiteItsHost() throws {
        try addToOwnSite()
        let origins = ["login.localhost", "localhost", "shop.localhost"].map { "http://\($0):\(port)" }
        try installSite(adding: [.site], with: [.origins: origins.joined(separator: ","), .adminGroup: "admin"])
        #expect(
            tree.read(Self.main).matches(of: /server_name (.*);/).map(\.1) == ["shop.localhost", "login.localhost"])
        #expect(try NginxFolder(tree.path).hostsServedTwice == [])
    }

    @Test func printsTheBlockOfARegisteredAppAndRefusesWhatIsNoAddress() throws {
        let site = try Stack()
        try site.gate("wiki", at: "http://wiki.localhost:8080")
        let block = try site.latchkey("nginx", "--app", "WIKI", "--upstream", "http://[::1]:3000/").checked()
        #expect(block.contains("server_name wiki.localhost;") && block.contains("proxy_pass http://[::1]:3000;"))
        for upstream in ["127.0.0.1:3000", "http://a;return 200", "http://$host", "http://a/path", "ftp://a"] {
            #expect(try site.latchkey("nginx", "--app", "wiki", "--upstream", upstream).status == 2, "\(upstream)")
        }
        #expect(try site.latchkey("nginx", "--app", "other", "--upstream", "http://a").errors.contains("No app has"))
    }
}
