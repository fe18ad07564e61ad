/// What an event keeps of an account that has been deleted.
struct FormerAccount: Sendable {
    let id: UserID
    let externalID: ExternalID?
    let site: SiteID?
    let name: String?
}

extension FormerAccount {
    init(_ account: Account) {
        self.init(id: account.id, externalID: account.externalID, site: account.site, name: account.name)
    }
    init(idsOf account: Account) {
        self.init(id: account.id, externalID: account.externalID, site: account.site, name: nil)
    }
}
