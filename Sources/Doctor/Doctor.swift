import Addresses
import NginxSite
import Settings

/// Checks an installation, and changes nothing.
package struct Doctor {
    /// The file that the settings came from.
    package var settingsFile: String?
    package var nginxUser: String?
    /// The folder of nginx.conf, if it is not the usual one.
    package var nginxFolder: String?
    /// The site to fetch as a visitor would. Without one, only this machine and the database are checked.
    package var site: WebOrigin?
    /// A PEM file to trust instead of the system's certificate authorities.
    package var authority: String?
    /// `host:port` to fetch from, wherever DNS points.
    package var connectTo: String?
    private let settings: Settings

    package init(settings: Settings) { self.settings = settings }

    /// Reports after each check, since some take seconds.
    package func run(_ report: ([Finding]) throws -> Void) throws {
        try report(try SettingsCheck(settings: settings, file: settingsFile).findings())
        for host in settings.database.eachHost {
            try report(DatabaseCheck(address: host, settings: settings).findings())
        }
        try report(HeldSecretsCheck(settings: settings).findings())
        let workerUser = try? NginxFolder(nginxFolder ?? NginxFolder.defaultPath).workerUser
        try report(
            SocketCheck(settings: settings, nginxUser: nginxUser, usualUser: workerUser ?? "www-data").findings())
        try report(NginxCheck(settings: settings, folder: nginxFolder).findings())
        let fetcher = Fetcher(authority: authority, connectTo: connectTo)
        if let site { try report(SiteCheck(settings: settings, site: site, fetcher: fetcher).findings()) }
        try report(ProviderCheck(settings: settings, fetcher: site == nil ? nil : fetcher).findings())
        try report(DeliveryCheck(settings: settings).findings())
    }
}
