import Accounts
import Apps
import LatchkeyServer
import LatchkeyWire
import MariaDB
import OpenIDConnect
import Settings

/// The OpenID provider: its secret file and apps, and from outside, what an app reads to set itself up.
struct ProviderCheck {
    let settings: Settings
    /// Nil if the site itself is not to be checked.
    let fetcher: Fetcher?

    func findings() -> [Finding] {
        // The database's own check has said what is wrong with it.
        guard let work = try? settings.commandWork() else { return [] }
        let apps = (try? work.database.apps.all()) ?? []
        let warnings = apps.compactMap { $0.strangerWarning(under: settings) }.map {
            Finding.warning($0.problem, fix: $0.fix)
        }
        guard settings.isOpenIDProvider else { return warnings }
        do {
            let file = SecretFile(settings)
            let keyID = try SigningKeys(work: work, secretFile: file).check()
            let secret = Finding.ok(
                keyID == nil
                    ? "The secret file \(file.path) is ready for the first signing key."
                    : "The secret file \(file.path) opens the signing key.")
            return [secret] + warnings + (fetcher.map { [site(through: $0, keyID: keyID)] } ?? [])
        } catch let error as SecretFileError {
            return [.problem("Nobody can sign in to an app. \(error.problem)", fix: error.fix)] + warnings
        } catch {
            return [.problem("The signing keys cannot be read. \(error)", fix: "Run latchkey migrate.")] + warnings
        }
    }

    private func site(through fetcher: Fetcher, keyID: String?) -> Finding {
        let issuer = Issuer(settings)
        let fix =
            "Restart the pool, and run: latchkey nginx --install && systemctl reload nginx. Apps need that very "
            + "address, with no redirect, sign-in or bot filter."
        do {
            let discovery = try fetcher.get(issuer.url(.discovery))
            guard discovery.status == 200, let named = discovery.json?["issuer"]?.string else {
                return .problem(
                    "\(issuer.url(.discovery)) has status \(discovery.status), and is not the provider's document.",
                    fix: fix)
            }
            guard named == issuer.description else {
                return .problem("\(issuer.url(.discovery)) names the issuer \(named), not \(issuer).", fix: fix)
            }
            let keys = try fetcher.get(issuer.url(.keys))
            let ids = keys.json?["keys"]?.array?.compactMap { $0["kid"]?.string } ?? []
            guard keyID.map(ids.contains) ?? !ids.isEmpty else {
                return .problem(
                    "\(issuer.url(.keys)) has status \(keys.status), and lacks the signing key.",
                    fix: "See the pool's log (journalctl -u latchkey), and any cache in front of nginx.")
            }
            return .ok("The OpenID provider \(issuer) publishes its configuration and keys through nginx.")
        } catch {
            return error
        }
    }
}
