import Glibc
import Harness
import Posix
import Testing

struct CommandLineTests {
    private static let settings: [String: String] = [
        "LATCHKEY_RP_ID": "example.com", "LATCHKEY_DATABASE": "mariadb://app@localhost/latchkey",
    ]

    @Test func documentsEveryCommand() throws {
        let overview = try Programs.run([Programs.latchkey, "--help"]).checked()
        let names = overview.split(separator: "\n").filter { $0.hasPrefix("  ") }.compactMap {
            $0.split(separator: " ").first
        }
        try #require(names.contains("serve"))
        let manual = try DocumentationPage("reference/commands.md").text
        for name in names {
            #expect(
                try Programs.run([Programs.latchkey, String(name), "--help"]).checked().contains(
                    "Usage: latchkey \(name)"))
            #expect(manual.contains("`latchkey \(name)"))
        }
    }

    private static let wrongUsages: [([String], String)] = [
        ([], "Usage:"), (["srve"], "Did you mean serve?"), (["--config", "x", "serve"], "after the command"),
        (["dev", "--prot=1"], "Did you mean --port?"), (["dev", "--port"], "needs a value"),
        (["dev", "--port", "70000"], "1 to 65535"), (["nginx", "extra"], "only options"),
        (["nginx", "--", "--help"], "only options"), (["doctor", "--json=1"], "takes no value"),
        (["nginx", "--part", "all"], "one of"), (["nginx", "--config", "/nonexistent.env"], "/nonexistent.env"),
        (["doctor", "ftp://example.com"], "not the address of a site"), (["\u{1b}[2J"], #"\u{1b}[2J"#),
    ]

    @Test(arguments: wrongUsages)
    func exitsWithTwoForWrongUsage(words: [String], message: String) throws {
        let outcome = try Programs.run([Programs.latchkey] + words, environment: Self.settings)
        #expect(outcome.status == 2 && outcome.output.isEmpty)
        #expect(outcome.errors.contains(message), "\(outcome.errors)")
    }

    @Test func exitsWithTwoForAnUnknownSetting() throws {
        let outcome = try Programs.run([Programs.latchkey, "serve"], environment: ["LATCHKEY_WORKER": "2"])
        #expect(outcome.status == 2 && outcome.errors.contains("LATCHKEY_WORKERS"))
    }

    @Test(arguments: [
        #""$0" invite --username "$(printf 'M\374ller')""#, #"LATCHKEY_RP_NAME=$(printf 'B\374ro') "$0" nginx"#,
    ])
    func refusesTextThatIsNotUTF8(script: String) throws {
        let outcome = try Programs.run(["sh", "-c", script, Programs.latchkey], environment: Self.settings)
        #expect(outcome.status == 2 && outcome.errors.contains("is not UTF-8"), "\(outcome.errors)")
    }

    @Test func failsWhenItsOutputCannotBeWritten() throws {
        let outcome = try Programs.run(
            ["sh", "-c", #""$0" nginx >/dev/full"#, Programs.latchkey], environment: Self.settings)
        #expect(outcome.status == 1 && outcome.errors.contains("No space left"))
    }
}

@Test(.enabled(if: SystemUser.isRoot, "Only root can take another user's id"))
func rootUsesAnAccountThatMariaDBKnowsByAnotherSystemUser() throws {
    let server = try DatabaseServer()
    chmod(server.folder.path, 0o711)
    try server.sql(
        """
        CREATE USER nobody@localhost IDENTIFIED VIA unix_socket;
        GRANT SELECT, INSERT, UPDATE, DELETE ON latchkey.* TO nobody@localhost
        """)
    let settings = try server.folder.write(
        "latchkey.env",
        "LATCHKEY_RP_ID=localhost\nLATCHKEY_DATABASE=mariadb://nobody@localhost/latchkey?socket=\(server.socket)")
    for words in [["migrate"], ["invite", "--username", "ada"]] {
        try Programs.run([Programs.latchkey] + words + ["--config", settings]).checked()
    }
    #expect(try server.sql("SELECT username FROM latchkey.admin_invitations") == [["ada"]])
}
