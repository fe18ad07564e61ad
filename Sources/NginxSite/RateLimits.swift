import Settings

/// The two limits on an address's requests: the setting's own for ceremonies, and a higher one for light requests.
struct RateLimits {
    /// A visit asks for its files and its session many times for each ceremony, and a backend calls for all its users.
    private static let lightFactor: Int = 20
    /// Patterns for the operations that neither begin nor finish a ceremony, and that a visit or a backend needs.
    private static let lightOperations: [String] = [
        "readUser", "verify", "checkReturn", "logout", #"list\w+"#, #"admin\w+"#, "enroll", "redeem",
        "pollDeviceSignIn",
    ]

    private let settings: Settings
    private let rate: Int

    /// Nil if the limits are off.
    init?(_ settings: Settings) {
        guard settings.site.rateLimit > 0 else { return nil }
        self.settings = settings
        rate = settings.site.rateLimit
    }

    var burst: Int { max(20, 4 * rate) }
    var lightBurst: Int { 4 * rate * Self.lightFactor }

    /// The text for nginx's http block.
    var zones: String {
        var values = [
            "rate": String(rate), "lightRate": String(rate * Self.lightFactor),
            "basePattern": Template.pattern(settings.basePath),
            "lightOperations": Self.lightOperations.joined(separator: "|"),
        ]
        values["exempt"] = Template.lines(settings.site.rateLimitExempt.map { "\($0) 1;" })
        return Template.fill("rate-limits", with: values)
    }
}
