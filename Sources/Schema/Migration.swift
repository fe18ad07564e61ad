import EmbeddedFiles
import MariaDB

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

    package var statements: [String] { Script(EmbeddedFiles.bytes(path) ?? []).statements }

    /// The views that it makes.
    package var views: [String] { statements.flatMap { $0.names(after: "INVOKER VIEW") } }
}
