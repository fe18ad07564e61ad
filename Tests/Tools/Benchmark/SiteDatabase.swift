import Harness
import Posix

/// The MariaDB of a `latchkey dev` folder.
struct SiteDatabase: Sendable {
    let folder: TemporaryFolder

    func load(_ population: Population) throws {
        let file = folder.path + "/accounts.jsonl"
        try population.writeImportFile(to: file)
        let command = [Programs.latchkey, "import", "--config", folder.path + "/latchkey.env", file]
        let time = try ContinuousClock().measure { try Programs.run(command, seconds: 3600).checked() }
        say("Imported \(population.count) accounts, in \(Int(time / .microseconds(population.count))) µs each")
        try sql(population.sessionsSQL)
    }

    /// Rows inserted or updated so far.
    func rowsWritten() throws -> Int {
        try status("Handler_write") + status("Handler_update")
    }

    /// Otherwise the first job would pay for writing out what loading left in memory.
    func flushPages() throws {
        try sql("SET GLOBAL innodb_max_dirty_pages_pct = 0, innodb_io_capacity_max = 40000, innodb_io_capacity = 20000")
        _ = try waitUntil(seconds: 600) { try status("Innodb_buffer_pool_pages_dirty") == 0 }
        try sql(
            "SET GLOBAL innodb_max_dirty_pages_pct = DEFAULT, innodb_io_capacity = 200, innodb_io_capacity_max = 2000")
    }

    private func status(_ name: String) throws -> Int {
        let text = try sql("SHOW GLOBAL STATUS LIKE '\(name)'")
        guard let number = Int(text.filter(\.isNumber)) else { throw HarnessError("MariaDB reports no \(name).") }
        return number
    }

    @discardableResult
    private func sql(_ statement: String) throws -> String {
        let client = ["mariadb", "--no-defaults", "--socket=\(folder.path)/mariadb.sock", "--batch", "latchkey"]
        return try Programs.run(client + ["--default-character-set=utf8mb4"], input: statement, seconds: 3600).checked()
    }
}
