/// Every setting. The raw value is its name after `LATCHKEY_`.
package enum Key: String, CaseIterable, Sendable {
    case rpID = "RP_ID"
    case rpName = "RP_NAME"
    case origins = "ORIGINS"
    case appleApps = "APPLE_APPS"
    case androidApps = "ANDROID_APPS"
    case database = "DATABASE"
    case listen = "LISTEN"
    case workers = "WORKERS"
    case basePath = "BASE_PATH"
    case accounts = "ACCOUNTS"
    case signup = "SIGNUP"
    case adminGroup = "ADMIN_GROUP"
    case helpdeskGroup = "HELPDESK_GROUP"
    case userVerification = "USER_VERIFICATION"
    case challengeSeconds = "CHALLENGE_SECONDS"
    case freshSeconds = "FRESH_SECONDS"
    case sessionSeconds = "SESSION_SECONDS"
    case sessionIdleSeconds = "SESSION_IDLE_SECONDS"
    case dialects = "DIALECTS"
    case listCredentials = "LIST_CREDENTIALS"
    case eventDays = "EVENT_DAYS"
    case pages = "PAGES"
    case accent = "ACCENT"
    case log = "LOG"

    case attestation = "ATTESTATION"
    case attestationRoots = "ATTESTATION_ROOTS"
    case metadataBlob = "METADATA_BLOB"
    case metadataRoot = "METADATA_ROOT"
    case allowedAAGUIDs = "ALLOWED_AAGUIDS"
    case deniedAAGUIDs = "DENIED_AAGUIDS"
    case requireDeviceBound = "REQUIRE_DEVICE_BOUND"
    case algorithms = "ALGORITHMS"
    case topOrigins = "TOP_ORIGINS"

    case oidc = "OIDC"
    case secretFile = "SECRET_FILE"

    case rateLimit = "RATE_LIMIT"
    case rateLimitExempt = "RATE_LIMIT_EXEMPT"
    case trustedProxies = "TRUSTED_PROXIES"
    case passkeyEndpoints = "PASSKEY_ENDPOINTS"
    case tlsCertificate = "TLS_CERTIFICATE"
    case tlsKey = "TLS_KEY"
    case pools = "POOLS"
    case siteRoot = "SITE_ROOT"
    case metricsListen = "METRICS_LISTEN"

    package static let prefix: String = "LATCHKEY_"
    /// An installation that has one of these needs its operator's hand, so ignoring them would be unsafe.
    static let removedNames: [String] = ["COOKIE_DOMAIN", "ADMIN_ORIGIN"].map { prefix + $0 }

    package var name: String { Self.prefix + rawValue }
}
