import Accounts
import FoundationEssentials
import LatchkeyWire

/// What a new token is to be, once its name and its life have been checked.
package struct TokenOrder {
    static let perAccount: Int = 50
    private static let nameLength: Int = 100
    private static let defaultLife: Int = 90 * 86_400
    private static let longestLife: Int = 365 * 86_400

    let appID: String
    let name: String
    let life: TimeInterval

    package init(appID: String, name: String, seconds: Int?) throws(Refusal) {
        self.appID = appID
        self.name = try name.trimmed.limited(to: Self.nameLength, as: "name")
        life = TimeInterval(seconds ?? Self.defaultLife)
        guard !self.name.isEmpty else { throw .invalidArgument("name is empty.") }
        guard (1...Self.longestLife).contains(seconds ?? Self.defaultLife) else {
            throw .invalidArgument("expiresIn must be from 1 to \(Self.longestLife) seconds.")
        }
    }
}
