import LatchkeyServer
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
            let gatedHosts = settings.gatedHosts()
            var site = NginxSite(settings: settings)
            site.hasGatedApp = gatedHosts.map { !$0.isEmpty }
            let stale = try nginx.plan(for: site).filter(\.isStale).map(finding(for:))
            let faults = nginx.faults(of: site) + (gatedHosts ?? []).flatMap(nginx.faults(ofGatedHost:))
            return (stale.isEmpty ? [.ok("nginx's files match this version and these settings.")] : stale)
                + nginx.hostsServedTwice.map(servedTwice)
                + faults.map { $0.isSevere ? .problem($0.problem, fix: $0.fix) : .warning($0.problem, fix: $0.fix) }
        } catch {
            return folder == nil
                ? [] : [.warning("\(error)", fix: "Give --nginx-dir a folder with a readable nginx.conf.")]
        }
    }

    private func finding(for file: PlannedFile) -> Finding {
        if file.isMissing {
            let message = "\(file.path) is missing or empty."
            let isOptional = file.part?.isSnippet == true || file.part == .gateServer
            return isOptional ? .warning(message, fix: Self.refresh) : .problem(message, fix: Self.refresh)
        }
        guard let objection = file.objection else {
            return .warning(
                "\(file.path) is out of date: it is for another version or other settings.", fix: Self.refresh)
        }
        return .warning(
            objection, fix: "Move your own lines to a file of your own, and run latchkey nginx --install --force.")
    }

    private func servedTwice(_ host: String) -> Finding {
        .problem(
            "nginx has two server blocks for \(host), yours and Latchkey's whole site, and uses only one.",
            fix: "To keep yours, run latchkey nginx --install --part http && systemctl reload nginx")
    }
}
