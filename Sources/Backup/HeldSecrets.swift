import Accounts
import MariaDB

/// The keys and app secrets of a backup that was restored with no knowledge of later revocations. None of them works
/// until the operator confirms or replaces it.
package struct HeldSecrets: Service {
    /// The raw value is the command that manages them.
    package enum Kind: String, CaseIterable, Sendable {
        case keys, apps

        var table: String { self == .keys ? "apikey" : "app" }

        /// Nobody was ever told the secret of an app that is only gated.
        var hasSecret: SQL { self == .keys ? "TRUE" : "secret_hash IS NOT NULL AND redirect_uris <> ''" }

        package var heading: String {
            let noun = self == .keys ? "Keys" : "Apps' secrets"
            return "\(noun) that wait until you replace them, or run latchkey \(rawValue) confirm NAME"
        }
    }

    package let work: Work

    package init(work: Work) {
        self.work = work
    }

    package func names(of kind: Kind) throws -> [String] {
        try database.column("SELECT name FROM \(identifier: kind.table) WHERE is_held ORDER BY name")
    }

    package func confirm(_ name: String, among kind: Kind) throws {
        try database.transaction {
            let result = try database.execute(
                "UPDATE \(identifier: kind.table) SET is_held = FALSE WHERE name = \(name) AND is_held")
            guard result.matchedRows > 0 else {
                throw BackupError("None of the \(kind.rawValue) that wait to be confirmed is named \(name).")
            }
            try work.audit.record(.confirmSecret, about: nil, detail: "\(name) (\(kind.rawValue))")
        }
    }
}
