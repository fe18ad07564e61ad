import FoundationEssentials
import LatchkeyWire
import Settings

/// The site from outside: its certificate, the way through nginx to the database, and the well-known files.
struct SiteCheck {
    /// Let's Encrypt's certificates are renewed well before this, so one that is closer has missed its renewals.
    private static let renewalDays: Int = 14
    /// Apple's limit, and the only one that is published.
    private static let wellKnownSizeLimit: Int = 128 * 1024
    private static let reprint: String = "Run latchkey nginx --install, and reload nginx."

    let settings: Settings
    let site: WebOrigin
    let fetcher: Fetcher

    func findings() -> [Finding] {
        var findings: [Finding] = []
        if !settings.origins.contains(site), site.host != settings.rpID {
            findings.append(
                .problem("Sign-ins from \(site) would be refused.", fix: "Add it to \(Key.origins.name)."))
        }
        for origin in [site] + (site == settings.origins[0] ? [] : [settings.origins[0]]) {
            findings += fetch("\(origin)\(settings.basePath)?operation=health") {
                certificate(of: $0, from: origin) + [health(of: $0, from: origin)]
            }
        }
        // They are fetched from the RP ID's host, whichever host the pages are on.
        let home = site.host == settings.rpID ? site.description : "https://\(settings.rpID)"
        for file in WellKnownFile.needed(by: settings) {
            let url = "\(home)/.well-known/\(file.name)"
            findings += fetch(url) { [judge($0, as: file, at: url)] }
        }
        return findings
    }

    private func fetch(_ url: String, then judge: (Fetcher.Answer) -> [Finding]) -> [Finding] {
        do {
            return judge(try fetcher.get(url))
        } catch {
            return [error]
        }
    }

    private func certificate(of answer: Fetcher.Answer, from site: WebOrigin) -> [Finding] {
        guard let expiry = answer.certificateExpiry else { return [] }
        let days = Int(expiry.timeIntervalSinceNow / 86_400)
        let message = "The certificate of \(site.host) is trusted, and expires in \(days) days."
        return [days < Self.renewalDays ? .warning(message, fix: "Run certbot renew, and reload nginx.") : .ok(message)]
    }

    private func health(of answer: Fetcher.Answer, from site: WebOrigin) -> Finding {
        guard answer.status != 200 || answer.json?["status"]?.string != "ok" else {
            return .ok("\(site)\(settings.basePath) answers through nginx, the pool and the database.")
        }
        let fix =
            switch answer.status {
            case 502, 504: "nginx cannot reach the pool. Start it, and see nginx's error log."
            case 503: "The pool cannot use its database. See the pool's log: journalctl -u latchkey"
            default: "Something other than Latchkey answers there. " + Self.reprint
            }
        return .problem(
            "The health check at \(site)\(settings.basePath) failed with status \(answer.status).", fix: fix)
    }

    private func judge(_ answer: Fetcher.Answer, as file: WellKnownFile, at url: String) -> Finding {
        let unblock = "\(file.reader) needs a 200 from that very address, with no redirect, sign-in or bot filter. "
        guard answer.redirect.isEmpty else {
            return .problem("\(url) redirects to \(answer.redirect).", fix: unblock + "Exempt /.well-known/.")
        }
        guard answer.status == 200 else {
            return .problem("\(url) has status \(answer.status).", fix: unblock + "Restart the pool. " + Self.reprint)
        }
        guard answer.contentType.prefix(while: { $0 != ";" }) == "application/json" else {
            return .problem("\(url) is served as \(answer.contentType).", fix: "Serve it as application/json.")
        }
        guard answer.body.count <= Self.wellKnownSizeLimit else {
            return .problem("\(url) is over 128 KiB.", fix: "Make the file smaller.")
        }
        let ownFile = "Correct or remove your own file in \(settings.site.root)/.well-known, or restart the pool."
        guard let json = answer.json else { return .problem("\(url) is not valid JSON.", fix: ownFile) }
        let missing = file.entries.filter { !file.read(json).contains($0) }
        guard missing.isEmpty else { return .problem("\(url) lacks \(missing.joined(separator: ", ")).", fix: ownFile) }
        return .ok("\(url) is as \(file.reader) needs it.")
    }
}
