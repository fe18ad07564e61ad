import EmbeddedFiles
import LatchkeyWire

/// One numbered file of `sql/`.
package struct Migration: Sendable {
    package static let all: [Migration] = EmbeddedFiles.paths(under: "sql/").compactMap(Migration.init)

    package let version: Int
    package let name: String
    private let path: String

    private init?(path: String) {
        name = String(path.dropFirst("sql/".count))
        guard let version = Int(name.prefix(3)) else { return nil }
        (self.version, self.path) = (version, path)
    }

    package var statements: [String] { Self.statements(inFile: path) }

    /// A statement ends where a line ends in a semicolon. A comment has a line of its own.
    package static func statements(inFile path: String) -> [String] {
        let lines = String(decoding: EmbeddedFiles.bytes(path) ?? [], as: UTF8.self).split(whereSeparator: \.isNewline)
        let text = lines.filter { !String($0).trimmed.hasPrefix("--") }.map { $0 + "\n" }.joined()
        return text.split(separator: ";\n").map { $0 + ";" }
    }

    package var viewStatements: [String] { statements.filter { $0.contains("INVOKER VIEW") } }

    /// The views that it makes.
    package var views: [String] { statements.flatMap { $0.names(after: "INVOKER VIEW") } }
}
