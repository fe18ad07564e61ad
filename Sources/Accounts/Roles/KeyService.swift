import FoundationEssentials
import MariaDB

/// Finds the key that a request shows.
package struct KeyService: Service {
    package let work: Work

    /// Asks the database every time, so that a removed key stops working at once. It writes at most once a minute.
    package func find(_ secret: KeySecret) throws -> APIKey {
        guard let key = try database.keys.key(hashedAs: secret.hash) else { throw Refusal.invalidKey }
        if key.lastUsedAt ?? .distantPast < now - 60 {
            work.site.bookkeeper.note(about: "use of key \(key.id)") { [now] in
                try $0.keys.noteUse(of: key.id, at: now)
            }
        }
        return key
    }
}
