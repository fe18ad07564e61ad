import LatchkeyWire
import Settings

/// What one well-known file must say for the settings to work. It may say more.
struct WellKnownFile {
    private static let androidRelations: [String] = ["handle_all_urls", "get_login_creds"]
        .map { "delegate_permission/common." + $0 }

    let name: String
    let reader: String
    let entries: [String]
    /// The entries that a file has.
    let read: (JSON) -> [String]

    static func needed(by settings: Settings) -> [WellKnownFile] {
        let files = [
            WellKnownFile(name: "apple-app-site-association", reader: "Apple", entries: settings.appleApps) {
                strings($0["webcredentials"]?["apps"])
            },
            WellKnownFile(
                name: "assetlinks.json", reader: "Google",
                entries: settings.androidApps.flatMap { grants(androidRelations, $0.packageName, [$0.fingerprint]) }
            ) { ($0.array ?? []).flatMap(grants(in:)) },
            WellKnownFile(
                name: "webauthn", reader: "a browser",
                entries: settings.origins.filter { !$0.isWithin(settings.rpID) }.map(\.description)
            ) { strings($0["origins"]) },
        ]
        return files.filter { !$0.entries.isEmpty }
    }

    private static func grants(in statement: JSON) -> [String] {
        guard let target = statement["target"], target["namespace"]?.string == "android_app",
            let package = target["package_name"]?.string
        else { return [] }
        return grants(strings(statement["relation"]), package, strings(target["sha256_cert_fingerprints"]))
    }

    private static func grants(_ relations: [String], _ package: String, _ fingerprints: [String]) -> [String] {
        relations.flatMap { relation in fingerprints.map { "\(relation) for \(package)=\($0)" } }
    }

    private static func strings(_ list: JSON?) -> [String] {
        list?.array?.compactMap(\.string) ?? []
    }
}
