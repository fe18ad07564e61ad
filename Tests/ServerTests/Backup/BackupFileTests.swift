import Foundation
import Harness
import LatchkeyWire
import Posix
import Settings
import SoftwareAuthenticator
import Testing

struct BackupFileTests {
    private let site: Stack
    private let passkey: Passkey

    init() throws {
        site = try Stack()
        passkey = try App(site).signUp("ada")
    }

    private func rows() throws -> String {
        try site.database.dump(["--no-create-info"])
    }

    private func plainDump(_ options: String...) throws -> String {
        let file = "\(site.folder.path)/\(UUID()).sql"
        let dump = [
            "mariadb-dump", "--no-defaults", "--socket=\(site.database.server.socket)", "--result-file=\(file)",
        ]
        try Programs.run(dump + options + [site.database.name]).checked()
        return file
    }

    @Test func isPrivateAndReplacesAnEarlierOneOnlyWhenWhole() throws {
        let file = try site.backUp()
        #expect(try FileManager.default.attributesOfItem(atPath: file)[.posixPermissions] as? Int == 0o600)
        let before = try Files.read(file, limit: 1 << 20)
        let text = String(decoding: before, as: UTF8.self)
        #expect(text.contains("LATCHKEY_RP_ID=localhost") && !text.contains("LATCHKEY_DATABASE"))

        let failing = try site.folder.write("bin/mariadb-dump", "#!/bin/sh\necho half; echo 'Lost it' >&2; exit 2\n")
        chmod(failing, 0o755)
        let outcome = try site.latchkey("backup", file, environment: ["PATH": site.folder.path + "/bin"])
        #expect(outcome.status == 1 && outcome.errors.contains("Lost it"))
        #expect(try Files.read(file, limit: 1 << 20) == before)
        #expect(
            try !FileManager.default.contentsOfDirectory(atPath: site.folder.path).contains {
                $0.contains("unfinished")
            })
    }

    @Test func isNotWrittenThroughALinkOrIntoAPipe() throws {
        let other = try site.folder.write("other", "kept")
        let (link, pipe) = (site.folder.path + "/link", site.folder.path + "/pipe")
        try #require(symlink(other, link) == 0 && mkfifo(pipe, 0o600) == 0)
        for path in [link, pipe] { #expect(try site.latchkey("backup", path).errors.contains("Name a file")) }
        #expect(try Files.read(other, limit: 100) == Array("kept".utf8))
    }

    @Test func runsNothingThatReachesBeyondItsOwnTables() throws {
        let plain = try Files.read(try plainDump(), limit: 1 << 20)
        let (live, file) = (site.database.name, site.folder.path + "/edited")
        func restore(_ statement: String) throws -> String {
            try Files.write(Array((statement + "\n").utf8) + plain, to: file)
            return try site.latchkey("restore", file, "--yes").errors
        }
        for statement in [
            "/*!40101 SET NAMES utf8mb4, @a = 1 */;", "/*!40101 SET NAMES gbk */;",
            "INSERT INTO `t` VALUES ((SELECT id FROM \(live).user));", "INSERT INTO `t` VALUES (\(live).f());",
            "INSERT INTO `t` VALUES (1 -- '\n, USER()) -- ');", "INSERT INTO `t` VALUES (1 /*! + 1 */);",
            "INSERT INTO `t` (`a`) SELECT 1;", "INSERT INTO `t` VALUES (1) ON DUPLICATE KEY UPDATE a = 2;",
            "CREATE TABLE `t` (LIKE \(live).user);", "CREATE TABLE `t` (`a` int DEFAULT nextval(`\(live)`.`s`));",
        ] {
            #expect(try restore(statement).contains("no such statement"), "\(statement)")
        }
        // Either ending would fail if it were run.
        #expect(try restore("CREATE TABLE `t` (`a` int) ENGINE=Unknown SELECT a FROM \(live).absent;") == "")
    }

    @Test func restoresAPlainDumpWithoutRunningItsOtherStatements() throws {
        try site.sql("CREATE TABLE notes (text text); INSERT INTO notes VALUES ('old;\\n')")
        try site.sql(
            """
            CREATE TABLE kinds (a double DEFAULT -1.5, b bit(3), c blob, d text COMPRESSED, CHECK (a < 2)) ENGINE = Aria;
            INSERT INTO kinds VALUES (-1.5e-30, 5, 0x00275c60ff, 'it''s -- /* `'), (NULL, NULL, '', '')
            """)
        let file = try plainDump("--add-drop-database", "--databases")
        try site.sql("UPDATE notes SET text = 'new'")
        try site.latchkey("users", "disable", "ada").checked()
        #expect(try site.latchkey("restore", file).status == 2)

        #expect(try site.restore(file)["notRestored"] == ["kinds", "notes"].json)
        #expect(try site.value("SELECT text FROM notes") == "new")
        #expect(try App(site).signIn(with: passkey).status != 200)
        try site.latchkey("users", "enable", "ada").checked()
        #expect(try App(site).signIn(with: passkey).status == 200)
    }

    @Test func changesNothingForADamagedFile() throws {
        let whole = try Files.read(try site.backUp(), limit: 1 << 20)
        let plain = try Files.read(try plainDump("--databases"), limit: 1 << 20)
        let withoutChecksum = Array(whole[...(try #require(whole.dropLast().lastIndex(of: 10)))])
        let files: [(bytes: [UInt8], cause: String)] = [
            ([], "empty"), ([0x1f, 0x8b, 8, 0], "compressed"), (Array(whole.prefix(whole.count / 2)), "cut off"),
            (withoutChecksum, "cut off"), (Array(plain.dropLast(60)), "cut off"),
            (whole.replacing("'ada'".utf8, with: "'eve'".utf8), "checksum"),
            (plain.replacing("INSERT INTO `user`".utf8, with: "INSERT INTO `mysql`.`x`".utf8), "damaged at line"),
            (try Files.read(try plainDump("--no-data"), limit: 1 << 20), "no Latchkey database"),
        ]
        let before = try rows()
        for (bytes, cause) in files {
            try Files.write(bytes, to: site.folder.path + "/damaged")
            let outcome = try site.latchkey("restore", site.folder.path + "/damaged", "--yes")
            #expect(outcome.status == 1 && outcome.errors.contains(cause), "\(cause): \(outcome.errors)")
        }
        #expect(try rows() == before)
        #expect(try site.sql("SHOW DATABASES LIKE '\(site.database.name)\\_%'") == [])
    }

    @Test func changesNothingWhenKilledJustBeforeTheEnd() throws {
        let file = try site.backUp()
        let bob = App(site)
        try bob.signUp("bob")
        // The restore's own event is the last thing that it writes.
        try site.sql(
            "CREATE TRIGGER slow BEFORE INSERT ON event FOR EACH ROW DO SLEEP(IF(NEW.action = 'restore_backup', 1, 0))")
        let before = try rows()
        let restore = try ChildProcess(
            [Programs.latchkey, "restore", file, "--yes", "--config", site.configuration],
            environment: Programs.environment(), output: "/dev/null")
        #expect(try waitUntil(seconds: 60) { try site.isSleeping })
        restore.kill()
        #expect(try waitUntil(seconds: 60) { try !site.isSleeping })
        #expect(try rows() == before && bob.userID() != nil)

        #expect(try site.restore(file)["accounts"] == 1.json)
        #expect(try App(site).signIn(with: passkey).status == 200 && bob.userID() == nil)
    }
}
