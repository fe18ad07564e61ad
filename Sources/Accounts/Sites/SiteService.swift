import LatchkeyWire
import MariaDB

/// Finds the site that a request or a command means, and moves accounts and keys when the registry changes.
package struct SiteService: Service {
    package let work: Work

    /// The site of a ceremony that is beginning: the one that `app` names, or else the one whose page is asking.
    package func site(namedBy app: String?) throws -> RegisteredSite? {
        guard let app else { return work.caller.site }
        if let site = try database.sites.site(named: app) { return site }
        guard app == SiteID.default.text else { throw Refusal.unknownSite(app) }
        return nil
    }

    /// The same for an administrator, who may also give the client id of a removed site that has left accounts.
    package func holder(namedBy app: String) throws -> SiteID? {
        if let site = try database.sites.site(named: app) { return site.id }
        if app == SiteID.default.text { return nil }
        guard try database.sites.hasAccounts(SiteID(app)) else { throw Refusal.unknownSite(app) }
        return SiteID(app)
    }

    /// Makes the managed accounts of Latchkey those of the site `default`. Call it in the transaction that adds that site.
    package func handManagedAccountsToDefault() throws {
        try database.keys.lockKeysOfDefault()
        if try work.naming.reservesNames() { try database.sites.reserveNamesOfManagedAccounts() }
        try database.sites.moveManagedAccounts(to: .default)
        for id in try database.sites.accountsWithOtherWaysIn(of: .default) {
            try database.appSessions.tellApps(of: .all(of: id))
            _ = try work.sessions.endSessionsAndLinks(of: id)
            try database.grants.deleteAll(.recovery, of: id)
        }
    }

    /// Call it in the transaction that removes the site. Its accounts stay, and nothing opens them.
    package func removeKeys(of site: SiteID) throws {
        for key in try database.keys.all() where key.site == site {
            try database.keys.delete(key.id)
            try database.grants.deleteAll(madeBy: key)
            try work.audit.record(.removeKey, about: nil, detail: "\(key.name) (\(key.role))")
        }
    }
}

extension Work {
    package var sites: SiteService { SiteService(work: self) }
}
