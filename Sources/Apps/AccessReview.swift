import Accounts
import Administration
import FoundationEssentials
import LatchkeyWire
import MariaDB

/// That one account can open one app.
package struct AppAccess: JSONConvertible {
    let app: App
    let person: AccountOverview

    /// Those of the app's groups that admit the account.
    var groups: [String] {
        app.settings.groups.filter { person.account.isAdmitted(byAnyOf: [$0], asMemberOf: person.groups) }
    }

    /// A site's account opens that site, and nothing else.
    var isOpen: Bool { person.account.site.map { $0.text == app.id } ?? !groups.isEmpty }

    package var json: JSON {
        let account = person.account
        return [
            "clientId": app.id, "appName": app.name, "userId": account.id.description, "username": account.username,
            "displayName": account.displayName, "email": account.email, "through": groups,
            "lastSeenAt": person.lastSeenAt,
        ]
    }
}

/// Lists a person's apps, and an app's people. A disabled account opens nothing.
package struct AccessReview {
    private let administrator: Administrator

    package init(_ administrator: Administrator) throws(Refusal) {
        try administrator.require(.list)
        self.administrator = administrator
    }

    package func apps(of account: AccountReference, _ paging: Paging) throws -> Page<AppAccess> {
        let person = try administrator.directory.details(of: account).overview
        let apps = person.isDisabled ? [] : try administrator.database.apps.all(after: paging.after ?? "")
        let open = apps.map { AppAccess(app: $0, person: person) }.filter(\.isOpen)
        return Page(open, limit: paging.limit) { $0.app.name }
    }

    /// `reference` is a client id or a name.
    package func people(of reference: String, _ paging: Paging) throws -> Page<AppAccess> {
        let app = try administrator.database.apps.app(reference)
        let isSite = app.settings.site != nil
        var filter = AccountFilter(app: isSite ? app.id : nil)
        filter.admittedBy = isSite ? nil : app.settings.groups
        filter.isOnlyEnabled = true
        return try administrator.directory.accounts(filter, paging).map { AppAccess(app: app, person: $0) }
    }
}
