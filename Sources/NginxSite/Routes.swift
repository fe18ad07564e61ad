import Dialects
import Endpoints
import LatchkeyServer
import Pages
import Settings

/// The requests that nginx hands to the pool, as patterns over `METHOD /path`. They come from the endpoint table.
enum Routes {
    static let wellKnownFiles: [String] = ["apple-app-site-association", "assetlinks.json", "webauthn"]

    /// All of this folder goes to the pool, so a later version can add to it without a change to nginx.
    private static let ownFolder: String = "latchkey/"

    /// The paths that dialects take from the site, whatever the base path is.
    static func dialectPaths(for settings: Settings) -> [String] {
        Set(Dialects.endpoints(for: settings, pages: Pages(settings)).map(\.name)).sorted()
    }

    static func patterns(for settings: Settings) -> [String] {
        var underBase = ["index.php"]
        var fromRoot: [String] = []
        for endpoint in Endpoint.all(for: settings, pages: Pages(settings)) {
            switch endpoint.address {
            case .underBase(let path) where !path.isEmpty && !path.hasPrefix(ownFolder):
                underBase.append(path)
            case .fromRoot(let path):
                // OPTIONS is there for the preflight of a page on another allowed origin.
                fromRoot.append("(?:\(endpoint.methods.joined(separator: "|"))|OPTIONS) \(Template.pattern(path))")
            case .operation, .underBase, .ownLocation, .gate:
                break
            }
        }
        let paths = underBase.map(Template.pattern) + [ownFolder + ".+"]
        return [#"\S+ \#(Template.pattern(settings.basePath))(?:\#(paths.joined(separator: "|")))?"#] + fromRoot
    }
}
