import Glibc
import NginxSite
import Posix

/// Gets a certificate from certbot, which then renews it through the port 80 of Latchkey's own server blocks.
package struct Certbot {
    /// Answers the authority's challenge while the real server block, which needs the certificate, cannot exist yet.
    private static let challengeBlock: String = NginxFolder.defaultPath + "/conf.d/latchkey-challenge.conf"

    private let webRoot: String
    private let email: String?

    /// `webRoot` is the folder that those blocks serve `/.well-known/acme-challenge/` from.
    package init(webRoot: String, email: String? = nil) {
        self.webRoot = webRoot
        self.email = email
    }

    /// Whether `chain` is where certbot would put the host's certificate, and none is there yet.
    package static func mustObtain(_ chain: String, for host: String) -> Bool {
        chain == "/etc/letsencrypt/live/\(host)/fullchain.pem" && !Files.exists(chain) && Systemd.isRunning
    }

    package static func notice(for host: String) -> String {
        "Getting a certificate for \(host) with certbot, which accepts the certificate authority's terms for you"
    }

    /// Clears up after a run that was interrupted.
    package static func removeChallengeBlock() {
        unlink(challengeBlock)
    }

    /// The certificate goes to /etc/letsencrypt/live/, under the first host's name. nginx ends up serving what it did.
    package func obtainCertificate(for hosts: [String]) throws {
        try Files.makeFolder(webRoot)
        try Files.write(Array(NginxSite.challengeBlock(for: hosts, root: webRoot).utf8), to: Self.challengeBlock)
        defer {
            Self.removeChallengeBlock()
            try? Systemd.run("reload", unit: "nginx")
        }
        try Systemd.run("reload-or-restart", unit: "nginx")
        let contact = email.map { ["--email=\($0)", "--no-eff-email"] } ?? ["--register-unsafely-without-email"]
        let command = [
            "certbot", "certonly", "--non-interactive", "--agree-tos", "--webroot", "--webroot-path=\(webRoot)",
            "--cert-name=\(hosts[0])", "--domains=\(hosts.joined(separator: ","))",
            "--deploy-hook=systemctl reload nginx",
        ]
        let result = try ChildProcess.run(command + contact, seconds: 600)
        guard result.succeeded else {
            throw SetupError(
                "certbot got no certificate for \(hosts[0]). It said:\n\(result.output)",
                fix: "Point \(hosts[0]) at this machine in DNS, let the internet reach its port 80, and run this again."
            )
        }
    }
}
