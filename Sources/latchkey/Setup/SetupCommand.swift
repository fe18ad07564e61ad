import Addresses
import Doctor
import LatchkeyWire
import NginxSite
import Posix
import Settings
import Setup

enum SetupCommand: Command {
    static let name: String = "setup"
    static let summary: String = "Set up this machine: settings, database, certificate, nginx and the service"
    static let operands: String = "URL"
    static let options: [Option] = [isPublic, rpID, certificate, key, email, proxy, listen, .json]
    static let details: String = """
        URL is the address of a host for Latchkey alone, such as https://login.example.com. Run this as root, after
        installing the package. It ends with the first administrator's invitation, and is safe to run again.
        """

    private static let isPublic: Option = Option("public", help: "Let anyone create a personal account")
    private static let rpID: Option = Option(
        "rp-id", value: "DOMAIN", help: "The domain that passkeys belong to, if not the URL's host")
    private static let certificate: Option = Option(
        "certificate", value: "FILE", help: "Use this full chain, with --key, and not certbot")
    private static let key: Option = Option("key", value: "FILE", help: "The certificate's private key")
    private static let email: Option = Option(
        "email", value: "ADDRESS", help: "A contact for the certificate authority")
    private static let proxy: Option = Option(
        "behind-proxy", value: "ADDRESS", help: "TLS ends in a proxy at this address or range; may be repeated")
    private static let listen: Option = Option(
        "listen", value: "HOST:PORT", help: "With --behind-proxy: where nginx listens, if not on port 80")

    static func run(_ arguments: Arguments) throws {
        let choices = try choices(in: arguments)
        try arguments.requireTheMachinesOwnInstallation()
        let settings = try Installation(choices, note: Console.note).run()

        Console.note("Running the doctor")
        let findings = try examine(settings).filter { if case .ok = $0 { false } else { true } }
        for finding in findings { Console.note(finding.text) }
        let isHealthy = !findings.contains(where: \.isProblem)
        Console.note(isHealthy ? "Latchkey is ready at \(settings.baseURL)" : "Latchkey is set up, but see above.")
        if settings.site.leavesTLSToProxy {
            Console.note("Point your proxy at this machine, then run: latchkey doctor \(choices.origin)")
        }
        let invitation = try FirstAdministrator(settings).invite()
        if arguments.has(.json) {
            let result: JSON = [
                "ok": isHealthy, "origin": choices.origin.description, "url": invitation,
                "findings": findings.map(\.json),
            ]
            try Console.print(result.text)
        } else if let invitation {
            try Console.print(invitation)
        }
        guard isHealthy else { throw ExitStatus.failed }
    }

    private static func choices(in arguments: Arguments) throws -> SetupChoices {
        var choices = SetupChoices(origin: try origin(of: try arguments.onlyOperand("URL").trimmed))
        guard arguments.has(certificate) == arguments.has(key) else {
            throw UsageError("--certificate and --key go together.")
        }
        guard arguments.has(proxy) || !arguments.has(listen) else {
            throw UsageError("--listen goes with --behind-proxy.")
        }
        if arguments.has(isPublic) { choices.values = [.accounts: "personal", .signup: "open"] }
        choices.values[.rpID] = arguments.value(rpID)
        // Links stay as they are given, so that a renewed certificate is found.
        choices.values[.tlsCertificate] = try arguments.value(certificate).map(absolute)
        choices.values[.tlsKey] = try arguments.value(key).map(absolute)
        if arguments.has(proxy) { choices.values[.trustedProxies] = arguments.values(proxy).joined(separator: ",") }
        choices.email = arguments.value(email)
        choices.databaseAdministrator = try arguments.databaseAdministrator()
        do {
            choices.listen = try arguments.values(listen).map(ListenAddress.init)
        } catch {
            throw UsageError("--listen: \(error)")
        }
        return choices
    }

    private static func origin(of url: String) throws(UsageError) -> WebOrigin {
        do {
            let origin = try WebOrigin(url.contains("://") ? url : "https://" + url)
            guard origin.isSecure else { throw InvalidValue("For a trial on localhost, run latchkey dev.") }
            return origin
        } catch {
            throw UsageError(
                "\(url) cannot be Latchkey's address, which looks like https://login.example.com. \(error)")
        }
    }

    private static func absolute(_ path: String) throws -> String {
        path.hasPrefix("/") ? path : try Files.resolve(".") + "/" + path
    }

    private static func examine(_ settings: Settings) throws -> [Finding] {
        var doctor = Doctor(settings: settings)
        doctor.settingsFile = SettingsFile.defaultPath
        if !settings.site.leavesTLSToProxy {
            // Behind NAT, a machine often cannot reach its own public address.
            (doctor.site, doctor.connectTo) = (settings.origins[0], "127.0.0.1:\(settings.origins[0].port)")
        }
        var findings: [Finding] = []
        // A reload returns before nginx's new workers answer.
        _ = try waitUntil(seconds: 3) {
            findings = []
            try doctor.run { findings += $0 }
            return !findings.contains(where: \.isProblem)
        }
        return findings
    }
}
