import Settings

/// The requests that nginx hands to the pool, as patterns over `METHOD /path`.
enum Routes {
    static let wellKnownFiles: [String] = ["apple-app-site-association", "assetlinks.json", "webauthn"]

    static func patterns(for settings: Settings) -> [String] {
        let own = #"\S+ \#(Template.pattern(settings.basePath))(?:index\.php|account|join|link|recover|latchkey/.+)?"#
        return [own] + Settings.Dialect.allCases.filter(settings.dialects.contains).flatMap(patterns(of:))
    }

    /// OPTIONS is there for the preflight of a page on another allowed origin.
    private static func patterns(of dialect: Settings.Dialect) -> [String] {
        switch dialect {
        case .vapor: ["GET /(?:signup|authenticate)", "(?:POST|OPTIONS) /(?:makeCredential|authenticate)"]
        case .hanko:
            [
                "GET /(?:registration_initialize|authentication_initialize|logout)",
                "(?:POST|OPTIONS) /(?:authentication_initialize|registration_finalize|authentication_finalize)",
            ]
        case .express: ["(?:POST|OPTIONS) /(?:register|challenge|finish)"]
        case .api: ["(?:PUT|OPTIONS) /api/(?:register|login|make-new-credential|verify-assertion)"]
        }
    }
}
