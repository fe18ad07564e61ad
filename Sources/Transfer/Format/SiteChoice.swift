import Accounts
import LatchkeyWire
import MariaDB

/// Decides which site an imported account belongs to.
struct SiteChoice {
    private let sites: [RegisteredSite]
    private let chosen: SiteID?

    /// `app` is the site for lines that name none.
    init(app: String?, in work: Work) throws {
        sites = try work.database.sites.all()
        chosen = try app.map { app in
            guard let site = try work.sites.site(namedBy: app) else { throw Refusal.unknownSite(app) }
            return site.id
        }
    }

    /// A managed account that is given no site is `default`'s, whether or not that has become one.
    func site(namedBy app: String?, isManaged: Bool) throws(InvalidValue) -> SiteID? {
        guard let app else { return chosen ?? (isManaged ? sites.first { $0.id == .default }?.id : nil) }
        // An export gives names, so those come first here.
        let named = sites.first { $0.name.lowercased() == app.lowercased() }
        guard let site = named ?? sites.first(where: { $0.id.text == app }) else {
            throw InvalidValue(
                "app is \"\(app)\", and no site has that name. Register it first with latchkey apps add.")
        }
        guard chosen == nil || chosen == site.id else {
            throw InvalidValue("app is \"\(app)\", which is not the site of --app.")
        }
        return site.id
    }
}
