import Foundation
import Harness
import LatchkeyWire
import Testing

extension Outcome {
    /// What a command that must succeed printed for `--json`.
    func printedJSON() throws -> JSON {
        try JSON(parsing: Array(checked().utf8))
    }

    /// The secret in the URL that `invite` or `link` printed.
    func printedGrant() throws -> String {
        String(try #require(checked().trimmed.split(separator: "#grant=").last))
    }
}

extension Database {
    /// Every table and view, with every row but the sweeper's clock, which a running pool writes at any moment.
    func dump(_ options: [String] = []) throws -> String {
        let program = ["mariadb-dump", "--no-defaults", "--socket=\(server.socket)", "--skip-comments", "--hex-blob"]
        return try Programs.run(program + ["--ignore-table-data=\(name).sweepclock"] + options + [name]).checked()
    }
}

/// A page of `docs/`, whose examples tests run.
struct DocumentationPage {
    let text: String

    init(_ name: String) throws {
        text = try String(contentsOfFile: "\(Programs.checkout)/docs/\(name)", encoding: .utf8)
    }

    func blocks(_ language: String) -> [String] {
        text.split(separator: "```\(language)\n").dropFirst().compactMap { $0.split(separator: "```").first }
            .map(String.init)
    }
}
