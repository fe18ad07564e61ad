import Accounts
import FoundationEssentials
import LatchkeyWire
import MariaDB
import PasskeyVerifier
import Settings

extension App {
    /// The app `default` while it is no site. It uses Latchkey's own origins and RP ID, and has no row.
    static let implicitDefault: App = App(
        id: SiteID.default.text, settings: AppSettings(name: SiteID.default.text, groups: []), secretHash: [],
        createdAt: Date(timeIntervalSince1970: 0), registration: 0)

    package var isImplicitDefault: Bool { id == SiteID.default.text && settings.site == nil }
}

extension AppRegistry {
    /// The rules for sites that depend on what is stored. Call it in the transaction, before the app is written.
    func checkSiteRules(for id: String, _ settings: AppSettings, replacing old: AppSettings?) throws {
        let reserved = SiteID.default.text
        let takesReservedName = settings.name.lowercased() == reserved && settings.name != old?.name
        guard id == reserved ? settings.isDefaultSite : !takesReservedName else {
            throw InvalidValue("The name and the client id \(reserved) are for the site of the first backend key.")
        }
        guard old == nil || (old?.site == nil) == (settings.site == nil) else {
            throw InvalidValue("An app cannot become or stop being a site. Add another app.")
        }
        try requireFreePlaces(for: id, settings)
        try requireWorkingPasskeys(of: id, under: settings.site?.rpID, replacing: old?.site?.rpID)
        guard old == nil, let rpID = settings.site?.rpID, try database.sites.hasAccounts(SiteID(id)) else { return }
        guard try RelyingPartyRecord(of: SiteID(id), in: database).stored() == rpID else {
            throw InvalidValue(
                "A removed site with another RP ID has left accounts under the client id \(id). Choose another.")
        }
    }

    /// The record outlasts the site, so that only the same site can come back to its accounts.
    func recordRPID(of id: String, _ settings: AppSettings) throws {
        guard let rpID = settings.site?.rpID else { return }
        try RelyingPartyRecord(of: SiteID(id), in: database).replace(with: rpID)
    }

    private func requireFreePlaces(for id: String, _ settings: AppSettings) throws {
        let places = { (app: AppSettings) -> [String] in app.site?.places ?? app.gate.map { [$0.host] } ?? [] }
        let wanted = Set(places(settings))
        guard !wanted.isEmpty else { return }
        try database.apps.lockAll()
        let taken = try database.apps.all().filter { $0.id != id }.flatMap { places($0.settings) }
        if let place = taken.first(where: wanted.contains) { throw AppRegistryError.hostTaken(place) }
    }

    private func requireWorkingPasskeys(of id: String, under rpID: String?, replacing old: String?) throws {
        let isNewDefault = id == SiteID.default.text && old == nil
        guard let rpID, let old = isNewDefault ? policy.relyingParty.id : old, old != rpID else { return }
        guard try database.sites.hasPasskeys(isNewDefault ? nil : SiteID(id), onlyManaged: true) else { return }
        throw InvalidValue(
            "The site's passkeys work only for the RP ID \(old). For \(rpID), add another site, and enroll people there."
        )
    }
}

extension Policy {
    /// What the pool checks when it starts, because the settings may have changed since the database was written.
    package func requireAgreement(withSitesAndPasskeysIn database: Database) throws {
        for app in try database.apps.all() {
            guard let place = app.settings.site?.signingPlace(under: self) else { continue }
            throw SettingsError(
                .origins,
                "\(place) may use the passkeys of Latchkey's own accounts, but it belongs to the site \(app.name). Take it "
                    + "out of this setting and the settings for native apps, or out of the site.")
        }
        guard let old = try RelyingPartyRecord(in: database).conflict(with: relyingParty.id) else { return }
        throw SettingsError(
            .rpID,
            "It was \(old), and passkeys made for that do not work for \(relyingParty.id). Set it back. If \(old) was a "
                + "mistake, or you will give everyone a new passkey with latchkey link, run latchkey migrate --accept-rp-id."
        )
    }
}
