/// The registry's limits. The manual states them.
enum AppLimits {
    static let apps: Int = 500
    static let idLength: Int = 128
    /// Of a secret that an operator chooses.
    static let secretLengths: ClosedRange<Int> = 40...200
    static let nameLength: Int = 64
    /// For each app, and of each kind: redirect URIs, and logout URIs.
    static let uris: Int = 20
    /// For each app.
    static let groups: Int = 50
    static let claimNameLength: Int = 100
    /// Of all of an app's claims. An ID token must still fit into the address of a sign-out.
    static let claimBytes: Int = 2000
}
