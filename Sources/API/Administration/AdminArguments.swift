import Accounts
import Administration
import Endpoints
import LatchkeyWire

/// The arguments that several `admin…` operations share.
extension Arguments {
    private struct AccountName: Decodable {
        let userId: String?
        let externalId: String?
    }

    private struct PageRequest: Decodable {
        let limit: Int?
        let after: String?
    }

    func accountIfAny() throws(Refusal) -> AccountReference? {
        let name = try decode(AccountName.self)
        switch (name.userId, name.externalId) {
        case (nil, nil): return nil
        case (let id?, nil): return AccountReference(id.clipped(to: Limits.typedLength), as: .id)
        case (nil, let id?): return AccountReference(try ExternalID(id).text, as: .externalID)
        default: throw .invalidArgument("Give userId or externalId, not both.")
        }
    }

    func account() throws(Refusal) -> AccountReference {
        guard let account = try accountIfAny() else { throw .invalidArgument("userId or externalId is missing.") }
        return account
    }

    func paging() throws(Refusal) -> Paging {
        let request = try decode(PageRequest.self)
        return try Paging(limit: request.limit, after: request.after)
    }

    /// Refuses a member that looks like a slip for one of `names`. Ignoring `disable` would leave someone their access.
    func refuseMisspellings(of names: String...) throws(Refusal) {
        for member in (body.members ?? []) + (query.members ?? []) where !names.contains(member.name) {
            guard let meant = member.name.clipped(to: 64).nearest(in: names) else { continue }
            throw .invalidArgument("The argument must be spelled \(meant).")
        }
    }
}

extension GroupName {
    init(argument: String) throws(Refusal) {
        do {
            try self.init(argument)
        } catch {
            throw .invalidArgument("\(error).")
        }
    }
}
