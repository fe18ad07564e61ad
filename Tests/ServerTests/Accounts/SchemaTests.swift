import EmbeddedFiles
import Harness
import LatchkeyWire
import Testing

@Suite struct SchemaTests {
    @Test func everyTableIsInnoDBWithAPrimaryKeyAndRealUniqueKeys() throws {
        let stack = try Stack()
        let tables = "information_schema.tables t WHERE table_schema = DATABASE() AND table_type = 'BASE TABLE'"
        let indexes = "information_schema.statistics s WHERE s.table_schema = DATABASE()"
        let sound = """
            \(tables) AND engine = 'InnoDB' AND table_collation = 'utf8mb4_unicode_ci'
            AND EXISTS (SELECT 1 FROM \(indexes) AND s.table_name = t.table_name AND index_name = 'PRIMARY')
            """
        #expect(try #require(try stack.count(tables)) > 4)
        #expect(try stack.count(sound) == stack.count(tables))
        #expect(try stack.count("\(indexes) AND (index_type <> 'BTREE' OR sub_part IS NOT NULL)") == 0)
    }

    /// An early migration's keys hold this column only as narrow as it then was.
    private static let narrowGroupNames = "ALTER TABLE usergroup MODIFY name varchar(64) CHARACTER SET ascii NOT NULL"

    @Test func everyMigrationCanRunAgainOnLiveData() throws {
        let stack = try Stack()
        let app = App(stack)
        let passkey = try app.signUp("alice")
        let (spent, open) = (try app.assertion(by: passkey), try app.assertion(by: passkey, username: "alice"))
        try app.succeed("login", spent)
        let migrations = EmbeddedFiles.paths(under: "sql/0")
        try #require(migrations.count >= 4)
        try stack.sql(Self.narrowGroupNames)
        for path in migrations { try stack.sql(String(decoding: EmbeddedFiles.bytes(path) ?? [], as: UTF8.self)) }
        try stack.latchkey("migrate").checked()
        #expect(try app.userID() != nil)
        #expect(try app.call("login", spent).verdict == "401 challenge_used")
        #expect(try app.call("login", open).verdict == "200")
    }

    @Test func aMigrationNeverTakesOverWhatIsTheOperators() throws {
        let stack = try Stack()
        let app = App(stack)
        try app.signUp("alice")
        try stack.sql(Self.narrowGroupNames)
        try stack.sql(
            """
            ALTER TABLE user ADD email text DEFAULT 'theirs@example.test', ADD external_id text DEFAULT 'theirs';
            DELETE FROM schemaversion WHERE version > 5; ALTER TABLE user ADD pending_until datetime(3);
            RENAME TABLE apikey TO kept; CREATE TABLE apikey (id int, name text);
            CREATE OR REPLACE VIEW admin_groups AS SELECT 1 AS theirs;
            ALTER TABLE user MODIFY helpdesk_opened_at datetime(3)
            """)
        for outcome in [try stack.latchkey("migrate", "--dry-run"), try stack.latchkey("migrate")] {
            #expect(outcome.status == 1)
            #expect(
                outcome.errors.contains(
                    ": the column user.helpdesk_opened_at, the table apikey, the view or table admin_groups."))
        }
        try stack.sql(
            "DROP TABLE apikey; RENAME TABLE kept TO apikey; DROP VIEW admin_groups; ALTER TABLE user DROP helpdesk_opened_at"
        )
        try stack.latchkey("migrate").checked()
        #expect(try app.succeed("verify")["email"]?.string == "")
    }
}
