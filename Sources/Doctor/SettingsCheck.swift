import Accounts
import Addresses
import FoundationEssentials
import Glibc
import LatchkeyServer
import PasskeyVerifier
import Settings

/// Settings that are valid one by one, yet would lock people out or give something away.
struct SettingsCheck {
    let settings: Settings
    let file: String?

    func findings() throws(SettingsError) -> [Finding] {
        var findings = settings.origins.map(finding(for:))
        if !settings.rpID.contains("."), settings.rpID != "localhost" {
            findings.append(
                .problem(
                    "Browsers refuse the RP ID \(settings.rpID), which is a top-level domain.",
                    fix: "Set \(Key.rpID.name) to a domain that you own, such as example.com."))
        }
        findings += RelatedOrigins(rpID: settings.rpID, listed: settings.origins)
            .findings(fix: "List the origins that matter most first in \(Key.origins.name).")
        if let warning = try Policy(settings).metadataWarning(at: Date()) {
            findings.append(
                .warning(
                    warning, fix: "Download it again to the path in \(Key.metadataBlob.name), and restart the pool."))
        }
        if settings.listCredentials {
            findings.append(
                .warning(
                    "Anyone can list the ids of all passkeys.",
                    fix: "Remove \(Key.listCredentials.name) unless the PassKeysDemo app needs it."))
        }
        return findings + PagesCheck(settings: settings).findings() + exposedPassword()
    }

    private func finding(for origin: WebOrigin) -> Finding {
        let rpID = settings.rpID
        guard !origin.isWithin(rpID) else { return .ok("The origin \(origin) is within the RP ID \(rpID).") }
        guard settings.origins.contains(where: { $0.isWithin(rpID) }) else {
            return .problem(
                "The origin \(origin) is outside the RP ID \(rpID), and no origin is within it.",
                fix: "If nobody has a passkey yet, set \(Key.rpID.name) to \(origin.host) or its parent domain. "
                    + "Otherwise add https://\(rpID) to \(Key.origins.name).")
        }
        return .warning(
            "The origin \(origin) is outside the RP ID \(rpID), so only browsers with related origins can use it.",
            fix: "Correct \(Key.origins.name), or make sure that https://\(rpID)/.well-known/webauthn lists it.")
    }

    private func exposedPassword() -> [Finding] {
        var status = stat()
        guard settings.database.password != nil, getenv(Key.database.name) == nil, let file,
            stat(file, &status) == 0, status.st_mode & S_IROTH != 0
        else { return [] }
        return [.warning("Every user can read the database password in \(file).", fix: "Run chmod o= \(file)")]
    }
}
