import Accounts
import MariaDB

/// How an administrator names an account: by any spelling of its username or of its id, or by its external id.
package struct AccountReference: Sendable {
    package enum Reading: String, Sendable {
        case id
        case name = "username"
        case externalID = "external id"
        case either = "username or id"
    }

    let text: String
    let reading: Reading
    /// The name or client id of the account's site. An id needs none, and an external id without one is `default`'s.
    let app: String?

    package init(_ text: String, as reading: Reading, app: String? = nil) {
        self.app = app
        self.text = text
        self.reading = reading
    }

    package var withoutSite: AccountReference { AccountReference(text, as: reading) }

    /// For a backend key, another site's account does not exist.
    func find(in work: Work, for backend: APIKey?) throws -> UserID? {
        let users = work.database.users
        let meantApp = app ?? (backend == nil && reading == .externalID ? SiteID.default.text : nil)
        let site = try meantApp == nil ? backend?.site : meantApp.flatMap(work.sites.holder)
        if let backend, site != backend.site { return nil }
        if reading == .externalID { return try users.id(external: ExternalID(text), of: site) }

        var byID = reading == .name ? nil : try users.id(spelled: text)
        if meantApp != nil || backend != nil, let id = byID, try users.account(id)?.site != site { byID = nil }
        let byName = reading == .id ? nil : try named(in: users, of: site)
        if let byID, let byName, byID != byName { throw AdministrationError.ambiguous(text, other: byName) }
        return byID ?? byName
    }

    private func named(in users: UserStore, of site: SiteID?) throws -> UserID? {
        guard let site else { return try users.account(named: text)?.id }
        let ids = try users.ids(labelled: text, of: site)
        guard ids.count < 2 else { throw AdministrationError.sharedName(text) }
        return ids.first
    }
}
