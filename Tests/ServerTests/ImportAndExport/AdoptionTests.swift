import Harness
import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

struct AdoptionTests {
    private static let adaID: String = "0A1B2C3D-0000-4000-8000-00000000000A"
    /// `{"credProtect": 2}`, which some servers stored as part of the key.
    private static let extensions: [UInt8] = [0xa1, 0x6b] + Array("credProtect".utf8) + [2]

    let original: OriginalDatabase
    let key: Passkey

    init() throws {
        original = try OriginalDatabase()
        var key = Passkey(rpID: "localhost", origin: "")
        // Its standard base64 has a +, a / and padding.
        key.id = [0xfb, 0xff, 0xfe, 1]
        self.key = key
    }

    private func another() -> Passkey { Passkey(rpID: "localhost", origin: "", key: key.key) }

    @Test func adoptedPasskeysSignInAndAbandonedNamesAreFree() throws {
        var (ada, bob) = (key, Passkey(rpID: "localhost", origin: "", algorithm: .rs256))
        try original.add(Self.adaID, named: "Ada", ada, trailing: Self.extensions)
        try original.add("b", named: "bob\u{200b} ", bob)
        try original.add("c", named: "ada", nil)
        try original.add("d", named: "dora", nil)
        try original.database.sql("UPDATE usercredential SET user_id = LOWER(user_id)")

        let before = try original.database.dump()
        let plan = try original.migrate("--dry-run").checked()
        for line in ["Accounts kept: 2", "base64url: 2", "bytes: 1", "spaces: 1", "names: 2", "dropped: 8"] {
            #expect(plan.contains(line))
        }
        #expect(try original.database.dump() == before)

        let stack = try Stack(database: original.database)
        (ada.origin, bob.origin) = (stack.origin, stack.origin)
        #expect(try stack.count("userchallenge") == 0 && stack.count("userauthchallenge") == 0)
        #expect(
            try stack.sql("SELECT credential_id, public_key, created_at FROM usercredential WHERE algorithm = 'ES256'")
                == [["-__-AQ", Base64.url(ada.cose), "2023-05-06 07:08:09.000"]])
        for handle in [Self.adaID, Base64.url(Array(Self.adaID.utf8))] {
            ada.userHandle = Array(handle.utf8)
            #expect(try stack.entry(with: ada, username: "ada") == Self.adaID)
        }
        #expect(try stack.entry(with: bob, username: "bob") == "b")
        try App(stack).signUp("dora")
        #expect(try App(stack).call("createUser", ["username": "ADA"]).code == "username_taken")
        #expect(try App(stack).call("createUser", ["userId": Self.adaID.filter { $0 != "-" }]).code == "user_id_taken")
        #expect(try Stack().importLines(stack.exportedLines()).checked().contains("Imported 3,"))
    }

    @Test func reportsEveryConflictByRowAndThePrintedFixesWork() throws {
        try original.add("a", named: "Ada", key)
        try original.add("same-name", named: "ADA ", another())
        try original.add("same-credential", named: "c", key)
        let spoiled = [
            "null-id": "credential_id = NULL", "odd-id": "credential_id = 'it''s é\\\\'",
            "bad-key": "public_key = 'AAAA'",
        ]
        for (id, change) in spoiled {
            try original.add(id, named: id, another())
            try original.database.sql("UPDATE usercredential SET \(change) WHERE user_id = '\(id)'")
        }
        try original.database.sql("SET foreign_key_checks = 0; INSERT INTO usercredential VALUES ('orphan', 'AA', '')")

        let report = try refusal()
        for id in ["same-name", "same-credential", "orphan"] + spoiled.keys { #expect(report.contains("user \(id)")) }
        #expect(report.contains("Conflicts: 6."))
        try original.database.sql(report.matches(of: /(UPDATE|DELETE) .*;/).map { String($0.0) }.joined())
        #expect(try original.migrate().checked().contains("Accounts kept: 2"))
    }

    @Test func refusesOneIDInTwoSpellings() throws {
        try original.add(Self.adaID, named: "a", key)
        try original.add(Self.adaID.filter { $0 != "-" }, named: "b", another())
        #expect(try refusal().contains("one id in two spellings"))
    }

    @Test(arguments: [
        ("ALTER TABLE user DEFAULT CHARSET = latin1", "collation latin1"),
        ("ALTER TABLE user MODIFY username varchar(100) COLLATE utf8mb4_bin", "collation utf8mb4_bin"),
        ("ALTER TABLE user MODIFY username varchar(255)", "user.username is varchar(255)"),
        ("ALTER TABLE user DROP creation_date", "user.creation_date is missing"),
        ("ALTER TABLE user ADD disabled text", "user.disabled has a name"),
        ("ALTER TABLE user ADD email text NOT NULL", "user.email needs a value"),
        ("ALTER TABLE usercredential ADD PRIMARY KEY (credential_id)", "primary key"),
        ("DROP TABLE usercredential", "but not usercredential"),
        ("CREATE TABLE event (x int)", "Table event is not Latchkey's"),
        (
            "CREATE TABLE note (a varchar(36) REFERENCES user (id) ON DELETE CASCADE) COLLATE utf8mb4_unicode_ci;"
                + "INSERT INTO note VALUES ('abandoned')", "note.a refers to it"
        ),
    ])
    func refusesTablesOfAnotherShape(change: String, complaint: String) throws {
        try original.add("abandoned", named: "a", nil)
        try original.database.sql(change)
        #expect(try refusal().contains(complaint))
    }

    /// The server cuts the user off after so many statements, one more each time. It does not count prepared ones,
    /// which the next two tests interrupt.
    @Test func finishesAfterAnInterruptionAtAnyStatement() throws {
        try original.add(Self.adaID, named: "Ada", key, trailing: Self.extensions)
        try original.add("c", named: "ada", nil)
        let (database, start) = (original.database, try original.database.dump())
        let reset = "DROP DATABASE \(database.name); CREATE DATABASE \(database.name); USE \(database.name); \(start)"
        try database.sql(reset)
        try original.migrate().checked()
        let whole = try outcome()

        var interruptions = 0
        for allowance in 1...500 {
            let user = "u\(allowance)_\(database.name)"
            try database.sql(
                """
                \(reset)
                CREATE USER \(user)@localhost WITH MAX_QUERIES_PER_HOUR \(allowance);
                GRANT ALL ON \(database.name).* TO \(user)@localhost;
                """)
            let attempt = try original.migrate(as: user)
            guard attempt.status != 0 else { break }
            try #require(attempt.errors.contains("max_queries_per_hour"))
            interruptions += 1
            try original.migrate().checked()
            try #require(try outcome() == whole, "after \(allowance) statements")
        }
        #expect((35..<500).contains(interruptions))
    }

    @Test func finishesAfterEachFileHasRunButIsNotOnRecord() throws {
        try original.add(Self.adaID, named: "Ada", key, trailing: Self.extensions)
        try original.database.sql(
            "CREATE TABLE schemaversion (version int PRIMARY KEY, name text, applied_at datetime)")
        for version in 1...5 {
            try original.database.sql(
                """
                DELIMITER //
                CREATE OR REPLACE TRIGGER stop BEFORE INSERT ON schemaversion FOR EACH ROW
                IF NEW.version = \(version) THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'interrupted'; END IF//
                """)
            #expect(try original.migrate().errors.contains("interrupted"))
        }
        try original.database.sql("DROP TRIGGER stop")
        let stack = try Stack(database: original.database)
        var passkey = key
        passkey.origin = stack.origin
        #expect(try stack.entry(with: passkey, username: "ada") == Self.adaID)
    }

    @Test func finishesAfterAnInterruptionBetweenBatches() throws {
        try original.database.sql(
            """
            INSERT INTO user SELECT seq, CONCAT('u', seq), NULL FROM seq_1000_to_2199;
            INSERT INTO usercredential SELECT id, TO_BASE64(id), '\(Base64.url(key.cose))' FROM user;
            CREATE TRIGGER stop BEFORE UPDATE ON user FOR EACH ROW SET @x = IF(NEW.id = '1700', (SELECT 1 UNION SELECT 2), 0);
            """)
        let rewritten = "SELECT COUNT(*) FROM usercredential WHERE credential_id NOT LIKE '%='"
        #expect(try original.migrate().status == 1)
        #expect(try original.database.sql(rewritten) == [["500"]])
        try original.database.sql("DROP TRIGGER stop")
        try original.migrate().checked()
        #expect(try original.database.sql(rewritten + "; SELECT COUNT(id_key) FROM user") == [["1200"], ["1200"]])
    }

    /// The tables and their rows, less what differs from run to run.
    private func outcome() throws -> String {
        let name = original.database.name
        return try original.database.dump(["--ignore-table-data=\(name).serverkey"])
            .replacing(/DEFINER=\S+|\.sql','[^']*'/, with: "")
    }

    /// What both `migrate` and its dry run say, having changed nothing.
    private func refusal() throws -> String {
        let before = try original.database.dump()
        let (dry, real) = (try original.migrate("--dry-run"), try original.migrate())
        #expect(dry.status == 1 && real.status == 1 && dry.errors == real.errors)
        #expect(try original.database.dump() == before)
        return real.errors
    }
}
