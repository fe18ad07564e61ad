import Addresses
import Glibc
import LatchkeyWire
import NginxSite
import Posix
import Settings

/// What must hold before setting up changes anything.
struct Preflight {
    let settings: Settings
    let site: NginxSite
    let needsCertbot: Bool

    private var origin: WebOrigin { settings.origins[0] }

    func check() throws {
        try checkPrograms()
        if site.usesTLS { try needsCertbot ? checkDNS() : checkCertificate() }
        try checkPorts()
        try checkNginx()
    }

    private func checkPrograms() throws {
        let needsMariaDB = settings.database.userForRoot != nil
        let needed = [
            ("nginx", "nginx", true), ("mariadbd", "mariadb-server", needsMariaDB),
            ("certbot", "certbot", needsCertbot),
        ]
        for (program, package, isNeeded) in needed where isNeeded && (try? ChildProcess.locate(program)) == nil {
            throw SetupError("\(program) is not installed.", fix: "Run apt install \(package)")
        }
    }

    /// Behind NAT, nothing here can tell whether the address is this machine's. The certificate authority will.
    private func checkDNS() throws {
        var addresses: UnsafeMutablePointer<addrinfo>?
        guard getaddrinfo(origin.host, nil, nil, &addresses) == 0 else {
            throw SetupError(
                "DNS has no address for \(origin.host).",
                fix: "Correct the URL, or give that host an A or AAAA record that points at this machine.")
        }
        freeaddrinfo(addresses)
    }

    private func checkCertificate() throws {
        for path in [settings.site.certificate, settings.site.certificateKey] where !Files.exists(path) {
            throw SetupError("There is no file \(path).", fix: "Name the certificate's full chain, and its key.")
        }
    }

    private func checkPorts() throws {
        let chosen: [Int] = site.listen.compactMap { if case .tcp(_, let port) = $0 { port } else { nil } }
        let usual = (site.usesTLS ? [origin.port] : []) + [80]
        for port in site.listen.isEmpty ? usual : chosen {
            let others = Listeners.programs(on: port).subtracting(["nginx"])
            guard let program = others.min() else { continue }
            throw SetupError(
                "Port \(port) is taken by \(program.printable).",
                fix: "Stop that program. If it is your TLS proxy, keep it, and add: "
                    + "--behind-proxy 127.0.0.1 --listen 127.0.0.1:PORT")
        }
    }

    private func checkNginx() throws {
        let test = try ChildProcess.run(["nginx", "-t"])
        guard test.succeeded else {
            throw SetupError(
                "nginx's configuration already fails its test:\n\(test.output)", fix: "Correct that first.")
        }
        guard let block = try NginxFolder(NginxFolder.defaultPath).otherSite(on: origin.host) else { return }
        throw SetupError(
            "nginx already has a site for \(origin.host): \(block).",
            fix: "Latchkey needs a host of its own. Choose another, such as login.\(origin.host), or remove that site.")
    }
}
