import FoundationEssentials
import LatchkeyCrypto
import LatchkeyWire
import Posix

/// GETs a URL through curl, with no cookie, proxy or redirect, so that the server need link no HTTP client.
struct Fetcher {
    struct Answer {
        let status: Int
        let contentType: String
        let redirect: String
        let certificateExpiry: Date?
        let body: [UInt8]

        var json: JSON? { try? JSON(parsing: body) }
    }

    /// No answer came.
    struct Fault: Error {
        let message: String
        let fix: String
    }

    private static let sizeLimit: Int = 1 << 20

    let authority: String?
    let connectTo: String?

    func get(_ url: String) throws(Fault) -> Answer {
        let files = FileManager.default
        let folder = files.temporaryDirectory.path + "/latchkey-doctor-\(UUID())"
        defer { try? files.removeItem(atPath: folder) }
        let read: (String) -> [UInt8] = { (try? Files.read("\(folder)/\($0)", limit: Self.sizeLimit)) ?? [] }
        var command = [
            "curl", "--disable", "--silent", "--show-error", "--noproxy", "*", "--max-time", "10",
            "--max-filesize", "\(Self.sizeLimit)", "--output", folder + "/body", "--url", url,
            "--write-out", "%{http_code}\n%{content_type}\n%{redirect_url}\n%{certs}",
        ]
        if let authority { command += ["--cacert", authority] }
        if let connectTo { command += ["--connect-to", "::" + connectTo] }

        let status: Int32?
        do {
            try Files.makeFolder(folder, mode: 0o700)
            status = try ChildProcess(command, output: folder + "/facts", errors: folder + "/errors").wait(seconds: 15)
        } catch {
            throw Fault(message: "\(error)", fix: "Install curl, and see that the temporary folder is writable.")
        }
        let facts = String(decoding: read("facts"), as: UTF8.self).split(
            separator: "\n", omittingEmptySubsequences: false)
        guard status == 0, facts.count >= 3, let code = Int(facts[0]) else {
            let cause = String(decoding: read("errors"), as: UTF8.self).prefix { $0 != "\n" }
            throw Fault(message: "\(url) could not be fetched. \(cause)", fix: Self.fix(forCurlStatus: status))
        }
        let certificate = Certificate.all(inPEM: facts.joined(separator: "\n"))?.first
        return Answer(
            status: code, contentType: facts[1].lowercased(), redirect: String(facts[2]),
            certificateExpiry: certificate.map { Date(timeIntervalSince1970: TimeInterval($0.expiry)) },
            body: read("body"))
    }

    private static func fix(forCurlStatus status: Int32?) -> String {
        switch status {
        case 6: "Give the host an A or AAAA record in DNS."
        case 35: "See that nginx has TLS on that port, as the site from latchkey nginx does."
        case 60:
            "Get a current certificate for this host, point LATCHKEY_TLS_CERTIFICATE at its full chain, and reload nginx."
        case 63: "Make the file smaller."
        case 77: "Give --ca a readable PEM certificate."
        default: "Start nginx with the site from latchkey nginx, and open its port in the firewall."
        }
    }
}
