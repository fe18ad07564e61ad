import Addresses
import Foundation
import Harness
import LatchkeyWire
import Settings
import Testing

struct DoctorTests {
    /// The messages of one run, by level.
    private struct Report {
        let problems: [String]
        let warnings: [String]
        let all: String

        init(_ outcome: Outcome) throws {
            let findings = try #require(try JSON(parsing: Array(outcome.output.utf8))["findings"]?.array)
            let messages = { (level: String) in
                findings.filter { $0["level"]?.string == level }.compactMap { $0["message"]?.string }
            }
            (problems, warnings, all) = (messages("problem"), messages("warning"), outcome.output)
            #expect(outcome.status == (problems.isEmpty ? 0 : 1))
            #expect(findings.allSatisfy { ($0["level"]?.string == "ok") == ($0["fix"] == nil) })
        }

        func hasOnlyProblem(_ words: String) -> Bool { problems.count == 1 && problems[0].contains(words) }
        func warns(_ words: String) -> Bool { warnings.contains { $0.contains(words) } }
    }

    private func examine(_ site: Stack, _ overrides: [Key: String] = [:], _ words: [String] = []) throws -> Report {
        let environment = Dictionary(uniqueKeysWithValues: overrides.map { ($0.name, $1) })
        let command = [Programs.latchkey, "doctor", "--json", "--config", site.configuration] + words
        return try Report(Programs.run(command, environment: environment))
    }

    @Test func passesAHealthySiteAndNamesAStoppedPool() throws {
        let site = try Stack()
        #expect(try site.latchkey("doctor", site.origin).checked().contains("answers through nginx"))
        site.stopPool()
        let outcome = try site.latchkey("doctor", site.origin)
        #expect(outcome.status == 1)
        for words in ["not listening", "status 502", "Fix: Run systemctl start"] {
            #expect(outcome.output.contains(words))
        }
    }

    @Test func checksEachOriginAgainstTheRPID() throws {
        let site = try Stack()
        let lookalike = try examine(site, [.rpID: "example.test", .origins: "https://notexample.test"])
        #expect(lookalike.hasOnlyProblem("https://notexample.test is outside"))
        let related = try examine(site, [.rpID: "example.test", .origins: "https://a.example.test,https://other.test"])
        #expect(related.problems.isEmpty && related.warns("https://other.test is outside"))
        #expect(try examine(site, [.rpID: "test", .origins: "https://a.test"]).hasOnlyProblem("top-level"))
    }

    @Test func checksTheSocketsPermissions() throws {
        let site = try Stack()
        #expect(try examine(site, [:], ["--nginx-user", "nobody"]).hasOnlyProblem(site.folder.path + "/ keep"))
        #expect(try examine(site, [:], ["--nginx-user", NSUserName()]).problems.isEmpty)
        chmod(site.settings.listen.description, 0o666)
        #expect(try examine(site).hasOnlyProblem("every user"))
    }

    @Test func checksTheDatabase() throws {
        let server = try DatabaseServer()
        let site = try Stack(database: server.makeDatabase())
        #expect(try examine(site).warnings.isEmpty)
        #expect(try examine(site, [.database: server.makeDatabase().url]).hasOnlyProblem("version 0"))

        let limited: [Key: String] = [
            .database: "mariadb://app:hunter2@localhost/\(site.database.name)?socket=\(server.socket)"
        ]
        let refused = try examine(site, limited)
        #expect(refused.hasOnlyProblem("Access denied") && !refused.all.contains("hunter2"))
        try site.sql(
            "CREATE USER app@localhost IDENTIFIED BY 'hunter2'; GRANT SELECT, INSERT, UPDATE ON * TO app@localhost")
        #expect(try examine(site, limited).hasOnlyProblem("DELETE command denied"))

        try site.sql(
            "GRANT DELETE ON * TO app@localhost; SET GLOBAL init_connect = 'SET timestamp = UNIX_TIMESTAMP() - 600'")
        #expect(try examine(site, limited).hasOnlyProblem("Clock skew"))

        try site.sql("SET GLOBAL max_connections = 20, GLOBAL innodb_flush_log_at_trx_commit = 0")
        let mistuned = try examine(site, [.workers: "20"])
        #expect(mistuned.hasOnlyProblem("need 24 connections") && mistuned.warns("not durable"))
        server.kill()
        #expect(try examine(site).hasOnlyProblem("cannot be used"))
    }

    @Test func fetchesTheSiteAsAppleAndGoogleWould() throws {
        let (folder, port) = (try TemporaryFolder(), try freePort())
        defer { withExtendedLifetime(folder) {} }
        let tls = try TestCertificate(for: "example.test", days: 5, in: folder)
        let front = """
            server {
                listen 127.0.0.1:\(port) ssl;
                ssl_certificate \(tls.certificate);
                ssl_certificate_key \(tls.key);
                if (-f {folder}/redirect$uri) { return 301 https://www.example.test$uri; }
                location / { root {folder}/static; try_files $uri @site; }
                location @site { proxy_pass http://127.0.0.1:{port}; }
            }
            """
        let site = try Stack(
            [
                .rpID: "example.test", .origins: "https://example.test,https://other.test",
                .appleApps: "ABCDE12345.com.example.app",
                .androidApps: "com.example.app=" + String(repeating: "ab", count: 32),
            ], http: front)
        let reach = ["--connect-to", "127.0.0.1:\(port)", "https://example.test"]
        let examineSite = { try examine(site, [:], reach + ["--ca", tls.authority]) }
        let healthy = try examineSite()
        #expect(healthy.problems == [] && healthy.warns("expires in 4 days"))
        for reader in ["Apple", "Google", "a browser"] { #expect(healthy.all.contains("as \(reader) needs it")) }
        let untrusted = try examine(site, [:], reach).problems
        #expect(untrusted.count == 4 && untrusted.allSatisfy { $0.contains("certificate") })

        let links = try site.client().get("/.well-known/assetlinks.json").text
        let spoilers = [
            ("www/.well-known/assetlinks.json", links.lowercased(), "lacks delegate_permission"),
            ("www/.well-known/apple-app-site-association", #"{"applinks":{}}"#, "lacks ABCDE12345.com.example.app"),
            ("www/.well-known/webauthn", "{,}", "not valid JSON"),
            ("www/.well-known/assetlinks.json", links + String(repeating: " ", count: 1 << 17), "over 128 KiB"),
            ("static/.well-known/apple-app-site-association", "{}", "served as text/plain"),
            ("redirect/.well-known/assetlinks.json", "", "redirects to https://www.example.test"),
        ]
        for (name, text, words) in spoilers {
            let path = try site.folder.write(name, text)
            #expect(try examineSite().hasOnlyProblem(words), "\(words)")
            unlink(path)
        }
    }
}
