import Accounts
import Administration
import Apps
import LatchkeyProtocol
import MariaDB

/// What an administrator does with other people's tokens. Only their hashes are stored, so nobody can read one.
package struct TokenAdministration: Service {
    private let administrator: Administrator

    package init(_ administrator: Administrator) { self.administrator = administrator }

    package var work: Work { administrator.work }
    private var tokens: TokenService { TokenService(work: work) }

    /// `isAdmitted` is false while the account is in none of the app's groups.
    package func add(_ order: TokenOrder, for owner: AccountReference) throws -> (new: NewTokenAnswer, isAdmitted: Bool)
    {
        try administrator.withLocked(owner, using: [.assign]) { target in
            guard !target.isDisabled else { throw Refusal.accountDisabled }
            let app = try tokens.app(for: order)
            var event = work.audit.event(.createToken, about: target.account.id)
            let new = try tokens.store(order, at: app, for: target.account, noting: &event)
            try database.events.insert([event])
            return (new, target.account.isAdmitted(byAnyOf: app.settings.groups, asMemberOf: target.groups))
        }
    }

    /// With no owner, those of every account.
    package func all(of owner: AccountReference?, _ paging: Paging) throws -> Page<TokenInfo> {
        guard let owner else {
            try administrator.require(.list)
            return try tokens.page(of: nil, paging)
        }
        return try tokens.page(of: administrator.directory.details(of: owner).overview.account.id, paging)
    }

    package func revoke(_ id: String) throws -> TokenInfo {
        let owner = AccountReference(try tokens.find(id).token.userId, as: .id)
        return try administrator.withLocked(owner, using: [.signOut]) { target in
            var event = work.audit.event(.revokeToken, about: target.account.id)
            let token = try tokens.delete(id, of: target.account.id, noting: &event)
            try database.events.insert([event])
            return token
        }
    }
}
