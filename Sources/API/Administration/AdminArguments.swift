import Accounts
import Administration
import LatchkeyWire

/// Arguments that may name an account.
protocol NamesAccount: Decodable, Sendable {
    var userId: String? { get }
    var externalId: String? { get }
    /// The site that the account must belong to.
    var app: String? { get }
}

extension NamesAccount {
    func accountIfAny() throws(Refusal) -> AccountReference? {
        switch (userId, externalId) {
        case (nil, nil):
            guard app == nil else { throw .invalidArgument("app goes with userId or externalId.") }
            return nil
        case (let id?, nil): return AccountReference(id.clipped(to: Limits.typedLength), as: .id, app: app)
        case (nil, let id?): return AccountReference(try ExternalID(id).text, as: .externalID, app: app)
        default: throw .invalidArgument("Give userId or externalId, not both.")
        }
    }

    func account() throws(Refusal) -> AccountReference {
        guard let account = try accountIfAny() else { throw .invalidArgument("userId or externalId is missing.") }
        return account
    }
}

struct AccountRequest: NamesAccount {
    let userId: String?
    let externalId: String?
    let app: String?
}
