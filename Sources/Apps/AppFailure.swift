import Accounts
import FoundationEssentials
import LatchkeyWire
import MariaDB

/// A refused request, as `latchkey apps show` lists it.
package struct AppFailure: Sendable, JSONConvertible {
    package let at: Date
    package let code: String
    package let detail: String
    package let expected: String?
    package let received: String?

    package var json: JSON { ["at": at, "code": code, "detail": detail, "expected": expected, "received": received] }
}

extension AppRegistry {
    /// The app's latest refusals that concern no account, which are the mistakes in its set-up. Newest first.
    package func failures(of app: App, limit: Int) throws -> [AppFailure] {
        let prefix = app.name + ": "
        return try database.rows(
            """
            SELECT at, refusal, detail, expected, received FROM event FORCE INDEX (subject)
            WHERE user_id IS NULL AND anonymous = TRUE AND app_id = \(app.id)
            ORDER BY id DESC LIMIT \(limit)
            """
        ) { row in
            AppFailure(
                at: try row.next(), code: try row.next(),
                detail: String(try row.next(String.self).trimmingPrefix(prefix)),
                expected: try row.next(), received: try row.next())
        }
    }
}
