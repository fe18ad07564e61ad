import Endpoints
import LatchkeyWire
import Settings

/// The files by which Apple, Google and browsers learn which apps and origins may use this site's passkeys.
package enum WellKnown {
    /// By path. A file whose setting is empty is left out.
    private static func files(for settings: Settings) -> [String: JSON] {
        var files: [String: JSON] = ["/.well-known/webauthn": ["origins": settings.webOrigins]]
        if !settings.appleApps.isEmpty {
            files["/.well-known/apple-app-site-association"] = ["webcredentials": ["apps": settings.appleApps] as JSON]
        }
        if !settings.androidApps.isEmpty {
            files["/.well-known/assetlinks.json"] = assetLinks(for: settings.androidApps)
        }
        if settings.site.passkeyEndpoints {
            let page = settings.baseURL + "account"
            files["/.well-known/passkey-endpoints"] = ["enroll": page, "manage": page]
        }
        return files
    }

    package static func endpoints(for settings: Settings) -> [Endpoint] {
        files(for: settings).map { StaticFile($1.bytes, type: "application/json").endpoint(at: .ownLocation($0)) }
    }

    /// One statement for each package, with all of its signing keys.
    private static func assetLinks(for apps: [AndroidApp]) -> JSON {
        let relations = ["delegate_permission/common.handle_all_urls", "delegate_permission/common.get_login_creds"]
        let packages = Dictionary(grouping: apps, by: \.packageName).sorted { $0.key < $1.key }
        return .array(
            packages.map { name, apps in
                let target: JSON = [
                    "namespace": "android_app", "package_name": name,
                    "sha256_cert_fingerprints": apps.map(\.fingerprint),
                ]
                return ["relation": relations, "target": target]
            })
    }
}
