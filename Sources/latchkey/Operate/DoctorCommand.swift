import Doctor
import LatchkeyWire
import Settings

enum DoctorCommand: Command {
    static let name: String = "doctor"
    static let summary: String = "Check an installation, and say how to fix what is wrong"
    static let operands: String = "[URL]"
    static let options: [Option] = [.json, nginxUser, .nginxFolder, authority, connectTo]
    static let details: String = """
        Checks the settings, the database, the clocks, the pool's socket and nginx's files, and repairs nothing.
        Given the site's URL, it also fetches the site and the well-known files as browsers, Apple and Google would.
        Exits with 1 if it finds a problem; warnings alone exit with 0.
        """

    private static let nginxUser: Option = Option("nginx-user", value: "NAME", help: "Whom nginx's workers run as")
    private static let authority: Option = Option("ca", value: "FILE", help: "Trust this certificate authority alone")
    private static let connectTo: Option = Option(
        "connect-to", value: "HOST:PORT", help: "Fetch from here, wherever DNS points")

    static func run(_ arguments: Arguments) throws {
        let settings = try arguments.settings()
        let site = try arguments.operands.isEmpty ? nil : origin(of: arguments.onlyOperand("URL"))
        var doctor = Doctor(settings: settings)
        doctor.settingsFile = arguments.settingsFile
        doctor.nginxUser = arguments.value(nginxUser)
        doctor.nginxFolder = arguments.value(.nginxFolder)
        doctor.site = site
        doctor.authority = arguments.value(authority)
        doctor.connectTo = arguments.value(connectTo)
        var findings: [Finding] = []
        try doctor.run { found in
            findings += found
            for finding in found where !arguments.has(.json) { try Console.print(finding.text) }
        }
        let isHealthy = !findings.contains(where: \.isProblem)
        if arguments.has(.json) {
            try Console.print((["ok": isHealthy, "findings": findings.map(\.json)] as JSON).text)
        } else if site == nil {
            try Console.print("\nThe site itself was not checked. For that: latchkey doctor \(settings.origins[0])")
        }
        guard isHealthy else { throw ExitStatus.failed }
    }

    private static func origin(of url: String) throws(UsageError) -> WebOrigin {
        let parts = (url.contains("://") ? url : "https://" + url).split(
            separator: "/", omittingEmptySubsequences: false)
        do {
            return try WebOrigin(parts.prefix(3).joined(separator: "/"))
        } catch {
            throw UsageError("\(url) is not the address of a site. \(error)")
        }
    }
}
