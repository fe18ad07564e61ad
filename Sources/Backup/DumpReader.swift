import LatchkeyWire

/// Finds the statements that make and fill tables, in a backup or in plain output of `mariadb-dump`.
///
/// Nothing else in the file is ever run. A dump can name its database, and even drop it, and those lines would reach
/// the database that is in use.
struct DumpReader {
    private static let tableStatements: [String] = [
        "CREATE TABLE `", "CREATE TABLE IF NOT EXISTS `", "INSERT INTO `", "INSERT IGNORE INTO `", "REPLACE INTO `",
    ]
    private static let characterSet: String = "/*!40101 SET NAMES "
    private static let ignoredStatements: [String] = [
        "/*!", "/*M!", "SET ", "set ", "USE `", "CREATE DATABASE ", "ALTER DATABASE ", "DROP TABLE ", "LOCK TABLES ",
        "UNLOCK TABLES;", "COMMIT;", "commit;", "CHANGE MASTER ",
    ]
    /// The last of these has no semicolon, and only steers MariaDB's own client.
    private static let comments: [String] = ["--", "/*M!999999"]
    private static let completion: String = "-- Dump completed"

    private(set) var settings: [String] = []
    /// As the dump's last line says it.
    private(set) var takenAt: String?
    private(set) var lineNumber: Int = 0
    private(set) var bytesRead: Int = 0

    private var lines: LineReader
    private var checksum: BackupFormat.Checksum = BackupFormat.Checksum()
    private var needsChecksum: Bool = false
    private var isComplete: Bool = false
    private var databaseChoice: [UInt8]?

    init(_ lines: LineReader) {
        self.lines = lines
    }

    /// Nil only once the file has been found whole.
    mutating func nextStatement() throws -> [UInt8]? {
        while let line = try nextLine() {
            if line.allSatisfy(Self.isSpace) || line.starts(withAnyOf: Self.comments) {
                note(comment: String(decoding: line, as: UTF8.self).trimmed)
                continue
            }
            isComplete = false
            if line.starts(with: "DELIMITER ;;".utf8) {
                while let inner = try nextLine(), !inner.starts(with: "DELIMITER ;".utf8) {}
            } else if line.starts(withAnyOf: Self.tableStatements) || line.starts(with: Self.characterSet.utf8) {
                guard let confined = DumpStatement.confined(try statement(startingWith: line)) else {
                    throw BackupError("The file is damaged at line \(lineNumber): a backup holds no such statement.")
                }
                return confined
            } else {
                try skipStatement(startingWith: line)
            }
        }
        guard isComplete, !needsChecksum else { throw lineNumber == 0 ? BackupError("The file is empty.") : cutOff }
        return nil
    }

    private mutating func nextLine() throws -> [UInt8]? {
        guard let line = try lines.next() else { return nil }
        (lineNumber, bytesRead) = (lineNumber + 1, bytesRead + line.count)
        if line.starts(with: BackupFormat.checksumPrefix.utf8) {
            guard line == checksum.line, try lines.next() == nil else {
                throw BackupError("The file is damaged or has been edited: it does not match its checksum.")
            }
            needsChecksum = false
        }
        checksum.add(line)
        return line
    }

    private mutating func note(comment: String) {
        if comment == BackupFormat.heading { needsChecksum = true }
        if comment.hasPrefix(BackupFormat.settingPrefix) {
            settings.append(String(comment.dropFirst(BackupFormat.settingPrefix.count)))
        }
        if comment.hasPrefix(Self.completion) {
            isComplete = true
            let words = comment.split(separator: " ").dropFirst(4)
            takenAt = words.isEmpty ? nil : words.joined(separator: " ")
        }
    }

    private mutating func skipStatement(startingWith line: [UInt8]) throws {
        guard line.starts(withAnyOf: Self.ignoredStatements) else {
            guard lineNumber > 1 else {
                throw BackupError(
                    "The file is neither a backup nor the output of mariadb-dump. Unpack it if it is compressed. "
                        + "The output of latchkey export goes to latchkey import.")
            }
            throw line.last == UInt8(ascii: "\n") ? BackupError("The file is damaged at line \(lineNumber).") : cutOff
        }
        if line.starts(with: "USE `".utf8) {
            guard databaseChoice ?? line == line else {
                throw BackupError("The file holds several databases. Make a dump of Latchkey's alone.")
            }
            databaseChoice = line
        }
        _ = try statement(startingWith: line)
    }

    /// A dump escapes every line break in a value, so a semicolon at the end of a line ends a statement.
    private mutating func statement(startingWith first: [UInt8]) throws -> [UInt8] {
        var text = first
        while text.last(where: { !Self.isSpace($0) }) != UInt8(ascii: ";") {
            guard let line = try nextLine() else { throw cutOff }
            text += line
            guard text.count <= LineReader.longestLine else {
                throw BackupError("The file is damaged: the statement at line \(lineNumber) does not end.")
            }
        }
        return text
    }

    private var cutOff: BackupError {
        BackupError("The file is cut off, or is a dump without the last line \"\(Self.completion)\".")
    }

    private static func isSpace(_ byte: UInt8) -> Bool { " \t\r\n".utf8.contains(byte) }
}

extension [UInt8] {
    fileprivate func starts(withAnyOf prefixes: [String]) -> Bool {
        prefixes.contains { starts(with: $0.utf8) }
    }
}
