import FoundationEssentials
import LatchkeyCrypto
import LatchkeyWire
import Posix

/// GETs a URL through curl, with no cookie, proxy or redirect.
struct Fetcher {
    struct Answer {
        let status: Int
        let contentType: String
        let redirect: String
        let certificateExpiry: Date?
        let body: [UInt8]

        var json: JSON? { try? JSON(parsing: body) }
    }

    private static let sizeLimit: Int = 1 << 20

    let authority: String?
    let connectTo: String?

    /// Throws the problem if no answer comes.
    func get(_ url: String) throws(Finding) -> Answer {
        var command = [
            "curl", "--disable", "--silent", "--show-error", "--noproxy", "*", "--max-time", "10",
            "--max-filesize", "\(Self.sizeLimit)", "--url", url,
            "--write-out", "%{http_code}\n%{content_type}\n%{redirect_url}\n%{certs}",
        ]
        if let authority { command += ["--cacert", authority] }
        if let connectTo { command += ["--connect-to", "::" + connectTo] }

        let (body, output, errors): (ScratchFile, ScratchFile, ScratchFile)
        let status: Int32?
        do {
            (body, output, errors) = try (ScratchFile(), ScratchFile(), ScratchFile())
            command += ["--output", body.path]
            status = try ChildProcess(command, output: output.path, errors: errors.path).wait(seconds: 15)
        } catch {
            throw Finding.problem("\(error)", fix: "Install curl, and see that /tmp is writable.")
        }
        let facts = output.text.split(separator: "\n", omittingEmptySubsequences: false)
        guard status == 0, facts.count >= 3, let code = Int(facts[0]) else {
            let cause = errors.text.prefix { $0 != "\n" }
            throw Finding.problem("\(url) could not be fetched. \(cause)", fix: Self.fix(forCurlStatus: status))
        }
        let certificate = Certificate.all(inPEM: facts.joined(separator: "\n"))?.first
        return Answer(
            status: code, contentType: facts[1].lowercased(), redirect: String(facts[2]),
            certificateExpiry: certificate.map { Date(timeIntervalSince1970: TimeInterval($0.expiry)) },
            body: (try? Files.read(body.path, limit: Self.sizeLimit)) ?? [])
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
