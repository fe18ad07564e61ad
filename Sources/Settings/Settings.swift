import Addresses
import LatchkeyWire

/// Everything an operator can set, checked and in one spelling. docs/reference/settings.md describes each.
package struct Settings: Sendable {
    package enum AccountKind: String, Choice, Sendable {
        case personal, staff
    }

    package enum Signup: String, Choice, Sendable {
        case open, invite
    }

    package enum UserVerification: String, Choice, Sendable {
        case required, preferred, discouraged
    }

    package enum Dialect: String, Choice, Sendable {
        case vapor, hanko, express, api
    }

    package enum Log: String, Choice, Sendable {
        case info, requests
    }

    private static let day: Int = 86_400
    private static let lifetimes: ClosedRange<Int> = 1...(3650 * day)

    package let rpID: String
    package let rpName: String
    /// Never empty.
    package let origins: [WebOrigin]
    /// The origins that may frame a ceremony.
    package let topOrigins: [String]
    package let appleApps: [String]
    package let androidApps: [AndroidApp]
    package let database: DatabaseAddress
    package let listen: ListenAddress
    package let workers: Int
    /// Begins and ends with a slash.
    package let basePath: String
    package let accounts: AccountKind
    package let signup: Signup
    package let adminGroup: String?
    package let helpdeskGroup: String?
    package let userVerification: UserVerification
    package let challengeSeconds: Int
    package let freshSeconds: Int
    package let sessionSeconds: Int
    package let sessionIdleSeconds: Int
    package let dialects: Set<Dialect>
    package let listCredentials: Bool
    package let eventDays: Int
    /// A folder whose files replace the built-in pages.
    package let pages: String?
    package let accent: AccentColor?
    package let log: Log
    package let isOpenIDProvider: Bool
    /// The path of the file whose key encrypts the provider's signing keys.
    package let secretFile: String
    package let authenticators: AuthenticatorSettings
    package let site: SiteSettings

    package init(_ values: SettingValues) throws(SettingsError) {
        guard let rpID = try values.value(.rpID, DomainName.normalized) else {
            throw SettingsError(
                .rpID,
                "It is required. Set it to the site's domain, such as example.com, or name a settings file with --config."
            )
        }
        self.rpID = rpID
        rpName = try values.text(.rpName) ?? rpID
        let listed = try values.list(.origins, WebOrigin.init)
        origins = listed.isEmpty ? try SettingValues([.rpID: "https://\(rpID)"]).list(.rpID, WebOrigin.init) : listed
        topOrigins = try values.list(.topOrigins, WebOrigin.init).map(\.description)
        appleApps = try values.list(.appleApps, AppleApp.validated)
        androidApps = try values.list(.androidApps, AndroidApp.init)
        listen = try values.value(.listen, ListenAddress.init) ?? .unix(path: "/run/latchkey/latchkey.sock")
        workers = try values.number(.workers, in: 1...1024) ?? 16
        basePath = try values.value(.basePath, Self.basePath) ?? "/"
        accounts = try values.value(.accounts, AccountKind.init(word:)) ?? .personal
        signup = try values.value(.signup, Signup.init(word:)) ?? .invite
        adminGroup = try values.text(.adminGroup)
        helpdeskGroup = try values.text(.helpdeskGroup)
        userVerification = try values.value(.userVerification, UserVerification.init(word:)) ?? .required
        challengeSeconds = try values.number(.challengeSeconds, in: 1...Self.day) ?? 600
        freshSeconds = try values.number(.freshSeconds, in: Self.lifetimes) ?? 300
        sessionSeconds = try values.number(.sessionSeconds, in: Self.lifetimes) ?? 30 * Self.day
        sessionIdleSeconds = try values.number(.sessionIdleSeconds, in: Self.lifetimes) ?? 7 * Self.day
        let wantsNoDialect = try values.text(.dialects)?.lowercased() == "none"
        dialects = wantsNoDialect ? [] : Set(try values.list(.dialects, Dialect.init(word:)))
        listCredentials = try values.flag(.listCredentials) ?? false
        eventDays = try values.number(.eventDays, in: 1...3650) ?? 90
        pages = try values.text(.pages)
        accent = try values.value(.accent, AccentColor.init)
        log = try values.value(.log, Log.init(word:)) ?? .info
        isOpenIDProvider = try values.flag(.oidc) ?? false
        secretFile = try values.text(.secretFile) ?? "/etc/latchkey/secret"
        authenticators = try AuthenticatorSettings(values)
        site = try SiteSettings(values, host: origins[0].host, listen: listen)
        guard let database = try values.value(.database, DatabaseAddress.init(url:)) else {
            throw SettingsError(.database, "It is required. Set it to mariadb://user:password@host/name.")
        }
        self.database = database
    }

    /// The origins of browsers. The first is where links and redirects send people.
    package var webOrigins: [String] { origins.map(\.description) }

    package var browserOrigins: BrowserOrigins { BrowserOrigins(origins) }

    /// The origins that a passkey response may name: the web's, then those of the Apple and Android apps.
    package var signedOrigins: [String] {
        let apps = (appleApps.isEmpty ? [] : ["https://\(rpID)"]) + androidApps.map(\.origin)
        return apps.reduce(webOrigins) { $0.contains($1) ? $0 : $0 + [$1] }
    }

    /// The address of the sign-in page, ending in a slash.
    package var baseURL: String { origins[0].description + basePath }

    /// Whether the first origin's host guards more than one site, so that no other program may share it. A gated
    /// app does the same, but that is in the database.
    package var needsHostOfItsOwn: Bool { adminGroup != nil || helpdeskGroup != nil || isOpenIDProvider }

    private static func basePath(_ text: String) throws(InvalidValue) -> String {
        let segments = text.split(separator: "/")
        guard text.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || "/-_.~".contains($0)) }),
            !segments.contains("."), !segments.contains("..")
        else { throw InvalidValue("Give a path such as /auth/, made of letters, digits and - _ . ~") }
        return "/" + segments.map { $0 + "/" }.joined()
    }
}
