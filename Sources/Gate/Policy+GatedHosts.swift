import Accounts
import Apps
import MariaDB
import Settings

extension Policy {
    /// The registry refuses such a host, but the settings may have changed since.
    package func requireNoGatedSigningHost(in database: Database) throws {
        for app in try database.apps.all() {
            guard let host = app.settings.gate?.host, isSigningHost(host) else { continue }
            throw SettingsError(
                .origins,
                "Pages on \(host) may use people's passkeys, but it is the gated host of the app \(app.id). Take it out "
                    + "of this setting (and unset \(Key.appleApps.name) if it is the RP ID), or remove the app.")
        }
    }
}
