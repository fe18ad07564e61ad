import Addresses
import Harness
import Settings
import Testing

struct SettingsTests {
    private static let fingerprint: String = String(repeating: "fb", count: 32)

    private static func settings(_ overrides: [Key: String]) throws -> Settings {
        let required: [Key: String] = [.rpID: "example.com", .database: "mariadb://app@localhost/latchkey"]
        return try Settings(SettingValues(required.merging(overrides) { $1 }))
    }

    @Test func defaultsToTheStrictChoices() throws {
        let settings = try Self.settings([.signup: ""])
        #expect(settings.signedOrigins == ["https://example.com"] && settings.signup == .invite)
        #expect(settings.rpName == "example.com" && settings.baseURL == "https://example.com/")
        #expect(settings.userVerification == .required && settings.dialects.isEmpty && !settings.listCredentials)
        #expect([settings.challengeSeconds, settings.freshSeconds, settings.site.rateLimit] == [600, 300, 50])
        #expect([settings.sessionSeconds, settings.sessionIdleSeconds] == [30 * 86_400, 7 * 86_400])
        #expect(settings.site.metricsListen == nil)
    }

    @Test func bringsValuesToOneSpelling() throws {
        let settings = try Self.settings([
            .rpID: "Example.COM",
            .origins: "HTTPS://Login.Example.com:443/, https://example.com:8443,,https://login.example.com",
            .basePath: "a//b", .dialects: "Vapor, api", .listCredentials: "YES",
            .appleApps: "ABCDE12345.com.example.app", .listen: "[::1]:9000",
            .androidApps: "com.example.app=\(Self.fingerprint), com.example.other = \(Self.fingerprint.uppercased())",
        ])
        #expect(settings.webOrigins == ["https://login.example.com", "https://example.com:8443"])
        let android = "android:apk-key-hash:" + String(repeating: "-_v7", count: 10) + "-_s"
        #expect(settings.signedOrigins == settings.webOrigins + ["https://example.com", android])
        #expect(settings.androidApps[0].fingerprint == Array(repeating: "FB", count: 32).joined(separator: ":"))
        #expect(settings.basePath == "/a/b/")
        #expect(settings.dialects == [.vapor, .api] && settings.listCredentials)
        #expect(settings.listen == .tcp(host: "::1", port: 9000))
    }

    private static let badValues: [(Key, String)] = [
        (.rpID, ""), (.rpID, "https://example.com"), (.rpID, "example.com:443"), (.rpID, "192.0.2.1"),
        (.rpID, "bücher.example"), (.rpID, "example..com"), (.rpName, "two\nlines"), (.origins, "example.com"),
        (.origins, "http://example.com"), (.origins, "https://*.example.com"), (.origins, "https://example.com/app"),
        (.origins, "https://a@example.com"), (.origins, "https://example.com:99999"), (.origins, ","),
        (.appleApps, "com.example.app"), (.androidApps, "com.example.app=AB:CD"), (.database, ""),
        (.listen, "9000"), (.listen, "/" + String(repeating: "x", count: 107)), (.workers, "0"),
        (.basePath, "/a;b/"), (.basePath, "/a/../b"),
        (.signup, "closed"), (.challengeSeconds, "10m"), (.sessionSeconds, "99999999999999999999"),
        (.dialects, "vapor,flask"), (.listCredentials, "maybe"), (.rateLimit, "-1"), (.attestation, "trusted"),
        (.deniedAAGUIDs, "yubikey"), (.tlsKey, "/etc/$key"), (.metricsListen, "0.0.0.0:9100"),
    ]

    @Test(arguments: badValues)
    func namesTheKeyOfABadValue(key: Key, value: String) {
        let error = #expect(throws: SettingsError.self) { try Self.settings([key: value]) }
        #expect(error?.description.hasPrefix(key.name + ": ") == true)
    }

    @Test(arguments: ["LATCHKEY_COOKIE_DOMAIN", "LATCHKEY_ADMIN_ORIGIN"])
    func aRemovedSettingPointsToTheChangelog(name: String) {
        let error = #expect(throws: SettingsError.self) { try SettingValues(file: nil, environment: [name: "a.test"]) }
        #expect(error?.description.hasPrefix(name) == true && error?.description.contains("docs/changelog.md") == true)
    }

    @Test func readsADatabaseAddress() throws {
        let url = "mariadb://a%40b:p@ss:w%2Frd+@db1,[fd00::2]:3307/my%20db?tls=verify&tls_ca=/etc/ca.pem"
        let address = try Self.settings([.database: url]).database
        #expect([address.user, address.password, address.name] == ["a@b", "p@ss:w/rd+", "my db"])
        #expect(address.tls == .verified(caFile: "/etc/ca.pem"))
        #expect(address.description == "a@b@db1:3306,[fd00::2]:3307/my db")
    }

    @Test(arguments: [
        ("db.example.com/x", true), ("10.0.0.5/x", true), ("127.0.0.1,db/x", true), ("127.example.com/x", true),
        ("localhost/x?tls=verify", true), ("db.example.com/x?tls=off", false), ("localhost:3307/x", false),
        ("127.0.0.2,[::1]/x", false), ("db/x?socket=/run/db.sock", false),
    ])
    func verifiesADatabaseOnAnotherMachineUnlessToldNotTo(place: String, isVerified: Bool) throws {
        let address = try DatabaseAddress(url: "mariadb://app@" + place)
        #expect(address.tls == (isVerified ? .verified(caFile: nil) : .off))
    }

    @Test(arguments: [
        "mariadb://app:hunter2@db/x?tls=off&tls_ca=/ca.pem", "mariadb://app:hunter2@db/x?tls=verify&tls=off",
        "postgres://app:hunter2@db/x", "mariadb://app:hunter2/x@db/x", "mariadb://app:x@hunter2/x@db/x",
        "mariadb://app:hunter2@db", "mariadb://app:hunter2@db:port/x", "mariadb://app:hunter2@db/x?tls=true",
        "mariadb://app@db/x?password=hunter2",
    ])
    func neverRepeatsThePassword(url: String) {
        let error = #expect(throws: SettingsError.self) { try Self.settings([.database: url]) }
        #expect(error?.description.hasPrefix("LATCHKEY_DATABASE: ") == true)
        #expect(error?.description.contains("hunter2") == false)
    }

    @Test func documentsEverySetting() throws {
        let manual = try DocumentationPage("reference/settings.md").text
        #expect(Key.allCases.filter { !manual.contains("`\($0.rawValue)`") } == [])
    }
}
