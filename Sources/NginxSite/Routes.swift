import API
import Settings

/// The requests that nginx hands to the pool, as patterns over `METHOD /path`.
enum Routes {
    static let wellKnownFiles: [String] = ["apple-app-site-association", "assetlinks.json", "webauthn"]

    static func patterns(for settings: Settings) -> [String] {
        let own = #"\S+ \#(Template.pattern(settings.basePath))(?:index\.php|account|join|link|recover|latchkey/.+)?"#
        // The content page has a location instead, which the site's own can override.
        let dialects = DialectRoute.all(for: settings).filter { $0.path != "/content" }
        // OPTIONS is there for the preflight of a page on another allowed origin.
        return [own] + dialects.map { "(?:\($0.methods.joined(separator: "|"))|OPTIONS) \(Template.pattern($0.path))" }
    }
}
