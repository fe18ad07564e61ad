import NginxSite
import Settings

/// Whether nginx's files are those that this version writes for these settings, and are used in a way that works.
struct NginxCheck {
    private static let refresh: String = "Run latchkey nginx --install && systemctl reload nginx"

    let settings: Settings
    /// The folder that the operator named.
    let folder: String?

    func findings() -> [Finding] {
        // A trial on localhost has an nginx of its own, and a pool's host may have none.
        guard folder != nil || settings.origins[0].isSecure else { return [] }
        do {
            let nginx = try NginxFolder(folder ?? NginxFolder.defaultPath)
            guard nginx.usesLatchkey else {
                return folder.map { [.warning("\($0) has none of Latchkey's parts.", fix: Self.refresh)] } ?? []
            }
            let stale = try nginx.plan(for: NginxSite(settings: settings)).filter(\.isStale).map(finding(for:))
            return (stale.isEmpty ? [.ok("nginx's files match this version and these settings.")] : stale)
                + nginx.hostsServedTwice.map(servedTwice) + nginx.gatedHosts.filter(isOutsideCookies).map(unreachable)
                + nginx.blocksLosingPrivateHeader.map(mayBeCached) + adminHost(in: nginx)
        } catch {
            return folder == nil
                ? [] : [.warning("\(error)", fix: "Give --nginx-dir a folder with a readable nginx.conf.")]
        }
    }

    private func finding(for file: PlannedFile) -> Finding {
        if file.isMissing {
            let message = "\(file.path) is missing or empty."
            return file.part == nil ? .warning(message, fix: Self.refresh) : .problem(message, fix: Self.refresh)
        }
        guard let objection = file.objection else {
            return .warning(
                "\(file.path) is out of date: it is for another version or other settings.", fix: Self.refresh)
        }
        return .warning(
            objection, fix: "Move your own lines to a file of your own, and run latchkey nginx --install --force.")
    }

    private func adminHost(in nginx: NginxFolder) -> [Finding] {
        guard let host = settings.adminOrigin?.host else { return [] }
        if nginx.servesApp(on: host) {
            return [
                .problem(
                    "nginx serves an app on \(host), the host of \(Key.adminOrigin.name), so that app could administer.",
                    fix: "Give \(host) a server block of its own, which holds only Latchkey's part server.")
            ]
        }
        guard !nginx.hasBlock(for: host) else { return [] }
        return [
            .warning(
                "No server block names \(host), the host of \(Key.adminOrigin.name), so another site answers for it.",
                fix: Self.refresh + ", or add a block for it that holds only Latchkey's part server.")
        ]
    }

    private func servedTwice(_ host: String) -> Finding {
        .problem(
            "nginx has two server blocks for \(host), yours and Latchkey's whole site, and uses only one.",
            fix: "To keep yours, run latchkey nginx --install --part http && systemctl reload nginx")
    }

    private func mayBeCached(_ block: String) -> Finding {
        .warning(
            "The block \(block) has an add_header of its own, so caches may keep its gated answers.",
            fix: "Add this line to it: add_header Cache-Control $latchkey_private always;")
    }

    private func isOutsideCookies(_ host: String) -> Bool {
        let isUnderDomain = settings.cookieDomain.map { host == $0 || host.hasSuffix("." + $0) } ?? false
        return !isUnderDomain && !settings.origins.contains { $0.host == host }
    }

    private func unreachable(_ host: String) -> Finding {
        .warning(
            "\(host) has a gated location, but no browser sends it Latchkey's cookies, so nobody can get in there.",
            fix: "Set \(Key.cookieDomain.name) to a domain that covers both \(host) and \(settings.origins[0].host).")
    }
}
