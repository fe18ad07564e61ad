import MariaDB
import PasskeyVerifier

/// The client id of a site with its own users. Wherever one is optional, nil stands for Latchkey itself.
package struct SiteID: Sendable, Hashable {
    /// The app of the keys and managed accounts that name no other. Until it is given origins it is no site: its
    /// accounts are Latchkey's own, and it has no row in the registry.
    package static let `default`: SiteID = SiteID("default")

    package let text: String

    package init(_ text: String) { self.text = text }
}

extension SiteID: SQLValue {
    package var sqlValue: Value { .text(text) }

    package init?(sqlValue: Value) {
        guard let text = String(sqlValue: sqlValue) else { return nil }
        self.text = text
    }
}

extension SiteID? {
    /// As `user.site_id` holds it. That column is never null, because a unique key would not compare such rows.
    package var column: String { self?.text ?? "" }
}

/// A site with its own users, as a ceremony needs it.
package struct RegisteredSite: Sendable, Equatable {
    package let id: SiteID
    package let name: String
    /// What its challenges call it. A site that is removed and added again has another.
    let number: Int
    let relyingParty: RelyingParty

    package static func == (left: RegisteredSite, right: RegisteredSite) -> Bool { left.number == right.number }
}

extension Policy {
    /// Whose RP ID and origins a response must name.
    func relyingParty(of site: RegisteredSite?) -> RelyingParty { site?.relyingParty ?? relyingParty }
}

extension Account {
    /// The client id of the app whose keys manage the account, if any does.
    package var appID: String? { isManaged ? (site ?? .default).text : nil }
}

extension APIKey {
    /// Nil unless it is a backend key.
    package var appID: String? { role == .backend ? (site ?? .default).text : nil }
}
