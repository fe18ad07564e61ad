/// The registry's limits. The manual states them.
enum AppLimits {
    static let apps: Int = 500
    static let nameLength: Int = 64
    /// For each app, and of each kind: redirect URIs, and logout URIs.
    static let uris: Int = 20
    /// For each app.
    static let groups: Int = 50
}
