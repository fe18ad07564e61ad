import Foundation
import Harness
import MariaDB
import Testing

struct StatementTests {
    /// An import asks this of `usercredential.user_handle` for every few hundred accounts.
    @Test func aLongListOnAColumnThatIsMostlyNullUsesItsIndex() throws {
        let fixture = try Fixture()
        try fixture.database.sql(
            """
            CREATE TABLE sparse (id int PRIMARY KEY, owner int, handle varchar(20), KEY (handle));
            INSERT INTO sparse (id) SELECT seq FROM seq_1_to_20000;
            ANALYZE TABLE sparse;
            """)
        let handles = (1...512).map { "handle \($0)" }
        let plan = try fixture.session().rows("EXPLAIN SELECT owner FROM sparse WHERE handle IN (\(list: handles))")
        #expect(plan.map { String(sqlValue: $0.values[3]) } == ["range"])
    }

    @Test func setsOfManyLengthsShareFewStatements() throws {
        let fixture = try Fixture()
        try fixture.database.sql("CREATE TABLE numbers (id int PRIMARY KEY) SELECT seq AS id FROM seq_0_to_20")
        let session = fixture.session(.command)
        func prepared() throws -> Int {
            let count = try session.first("SHOW SESSION STATUS LIKE 'Com_stmt_prepare'") {
                String(sqlValue: $0.values[1])
            }
            return try #require(count.flatMap { $0 }.flatMap { Int($0) })
        }
        let before = try prepared()
        for count in 1...16 {
            let found: [Int] = try session.column("SELECT id FROM numbers WHERE id IN (\(set: 1...count)) ORDER BY id")
            #expect(found == Array(1...count))
        }
        #expect(try prepared() - before == 5)
    }

    @Test func valuesComeBackAsTheyWent() throws {
        let session = try Fixture().session()
        try session.execute(script: "CREATE TABLE sample (n bigint, t longtext, b longblob, d datetime(3))")
        let texts =
            ["", "'; DROP TABLE item; -- ? \\ \" \0", "🔑é "]
            + [255, 256, 257, 70_000].map { String(repeating: "x", count: $0) }
        let numbers = [0, -1, 1, Int.min, Int.max, 1 << 32, 255]
        let seconds: [Double] = [0, -0.25, 0.5, 951_782_400.125, 2_147_483_648, 4_102_444_799.875, 1]
        for (index, text) in texts.enumerated() {
            let bytes = (0..<text.utf8.count).map { UInt8(truncatingIfNeeded: 255 - $0) }
            let date = Date(timeIntervalSince1970: seconds[index])
            try session.execute("INSERT INTO sample VALUES (\(numbers[index]), \(text), \(bytes), \(date))")
            let row = try session.first("SELECT n, t, b, d FROM sample WHERE n = \(numbers[index])") { $0.values }
            #expect(row == [numbers[index].sqlValue, .text(text), .bytes(bytes), .time(date)])
        }
        try session.execute(
            "INSERT INTO sample VALUES (\(Int?.none), \(String?.none), \([UInt8]?.none), \(Date?.none))")
        #expect(
            try session.first("SELECT * FROM sample WHERE n IS NULL") { $0.values } == [.null, .null, .null, .null])
    }

    @Test func aColumnOfAnotherTypeIsAnErrorAndNoTrap() throws {
        let session = try Fixture().session()
        #expect(failure { try session.column("SELECT -1", as: UInt32.self) }?.kind == .other)
        #expect(failure { try session.column("SELECT name FROM item", as: String.self) }?.kind == .other)
    }

    @Test func countsRowsMatchedEvenIfUnchanged() throws {
        #expect(try Fixture().session().execute("UPDATE item SET count = \(0)").matchedRows == 2)
    }

    @Test func keepsFewStatementsPrepared() throws {
        let session = try Fixture().session()
        for count in 1...450 {
            #expect(try session.column("SELECT id FROM item WHERE id IN (\(list: 2...count + 1))") == [2])
        }
        let closed = try session.first("SHOW SESSION STATUS LIKE 'Com_stmt_close'") { $0.values.last }
        #expect(closed == .text("400"))
    }

    @Test func errorsQuoteNoValue() throws {
        let (session, secret) = (try Fixture().session(), "hun'ter2'")
        try session.execute("UPDATE item SET name = \(secret) WHERE id = 1")
        let statements: [SQL] = [
            "UPDATE item SET name = \(secret) WHERE id = 2", "UPDATE item SET count = \(secret)",
            "UPDATE item SET at = \(secret)", "UPDATE item SET name = \(secret + secret + secret)",
            "UPDATE item SET count = 1 + \(secret)",
        ]
        let errors = try statements.map { sql in try #require(failure { try session.execute(sql) }) }
        #expect(errors.map(\.kind) == [.duplicate(key: "name"), .other, .other, .other, .other])
        for error in errors { #expect(!error.message.contains("hun") && !error.message.contains("ter2")) }
    }
}
