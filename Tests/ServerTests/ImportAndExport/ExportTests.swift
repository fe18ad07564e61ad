import Harness
import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

struct ExportTests {
    @Test func everythingThatDecidesAccessSurvivesTheMove() throws {
        let (old, new) = (try Stack(), try Stack())
        let (ada, gone) = (App(old), App(old))
        var counting = try ada.signUp("Ada 🙂") { ($0.flags, $0.signCount) = ([.userPresent, .userVerified], 7) }
        var removed = try ada.register("addPasskey")
        try ada.succeed("deletePasskey", ["id": removed.base64URLID])
        let code = try #require(try ada.succeed("createRecoveryCodes")["codes"]?.array?.first)
        try old.latchkey("users", "group", "ada 🙂", "add", "staff").checked()
        var disabled = try App(old).signUp()
        try old.sql("UPDATE user SET disabled = TRUE WHERE username IS NULL")
        try gone.signUp("gone")
        let goneID = try gone.userID()
        try gone.succeed("deleteUser")
        _ = try App(old).begin("createUser", ["username": "unfinished"])

        let lines = try old.exportedLines()
        #expect(lines.count == 2, "One line for each account, and no others")
        try new.latchkey("import", "--whole", "-", input: lines.joined(separator: "\n")).checked()
        #expect(try new.exportedLines() == lines)
        #expect(try new.count("usersession") == 0 && new.count("event WHERE action = 'import_account'") == 2)

        (counting.origin, removed.origin, disabled.origin) = (new.origin, new.origin, new.origin)
        #expect(try new.entry(with: counting) == "counter_regressed")
        counting.signCount = 8
        #expect(try new.entry(with: counting) == ada.userID())
        #expect(try new.entry(with: removed) == "credential_deleted")
        #expect(try new.entry(with: disabled) == "account_disabled")
        #expect(try App(new).call("createUser", ["userId": goneID]).code == "user_id_taken")
        #expect(try new.importLines(lines).checked().contains("skipped 2 identical"), "Signing in changes no identity")

        let recovering = App(new)
        try recovering.register("addPasskey", ["grant": code])
        #expect(try recovering.http.get("/?operation=verify&group=staff").status == 200)
    }

    @Test func retiredIDsGetLinesOfTheirOwnWhenAccountsRunOut() throws {
        let (old, new) = (try Stack(), try Stack())
        try App(old).signUp()
        try old.sql(
            "INSERT INTO retired SELECT IF(seq % 2, 'user', 'credential'), UNHEX(SHA2(seq, 256)) FROM seq_1_to_2500")
        let lines = try old.exportedLines()
        #expect(lines.count == 3 && lines[0].contains(#""exportedLines":3"#))
        try new.importLines(lines).checked()
        #expect(try new.sql("SELECT * FROM retired") == old.sql("SELECT * FROM retired"))
    }

    @Test func anExportThatWasCutShortIsNoticed() throws {
        let stack = try Stack()
        for name in ["a", "b"] { try App(stack).signUp(name) }
        let first = try #require(try stack.exportedLines().first)
        let lenient = try stack.importLines([first])
        #expect(lenient.status == 0 && lenient.errors.contains("had 2 lines"))
        #expect(try stack.latchkey("import", "--whole", "-", input: first).status == 1)
        #expect(try stack.latchkey("import", "--whole", "-", input: "").status == 1)
    }

    /// The export waits on a full pipe while every account is changed.
    @Test func anExportIsOneSnapshot() throws {
        let stack = try Stack()
        try stack.sql("INSERT INTO user (id, id_key) SELECT seq, seq FROM seq_1_to_3000")
        let script = """
            "$0" export --config "$1" | { read -r _; mariadb --no-defaults -S "$2" "$3" -e "$4" </dev/null && cat; }
            """
        let change = "UPDATE user SET credo = 'changed'; DELETE FROM user WHERE id = '999'"
        let arguments = [Programs.latchkey, stack.configuration, stack.database.server.socket, stack.database.name]
        let rest = try Programs.run(["sh", "-c", script] + arguments + [change]).checked()
        #expect(rest.split(separator: "\n").count == 2999 && !rest.contains("changed"))
        #expect(try stack.count("user WHERE credo = 'changed'") == 2999)
    }
}
