import LatchkeyCrypto
import LatchkeyWire
import Settings

/// The values of the `Content-Security-Policy` header.
struct ContentSecurityPolicy: Sendable {
    private let framers: String

    init(_ settings: Settings) {
        framers = settings.topOrigins.isEmpty ? "'none'" : settings.topOrigins.joined(separator: " ")
    }

    /// Allows the site's own files and requests, and nothing inline.
    func forPage(formTargets: [String] = []) -> String {
        let own = ["script-src", "style-src", "img-src", "font-src", "connect-src"].map { "\($0) 'self'" }
        // A space, comma or semicolon would start another source, policy or directive.
        let targets = formTargets.filter {
            $0.utf8.allSatisfy { (0x21...0x7e).contains($0) && !",;'".utf8.contains($0) }
        }
        return allowing(own + [(["form-action", "'self'"] + targets).joined(separator: " ")])
    }

    /// For a page that loads nothing, and holds one inline script or style sheet.
    func forInline(_ text: String, as directive: String) -> String {
        let hash = Base64.standard(SHA256.hash(Array(text.utf8)))
        return allowing(["\(directive) 'sha256-\(hash)'", "img-src data:", "form-action 'none'"])
    }

    private func allowing(_ directives: [String]) -> String {
        let fixed = ["base-uri 'none'", "frame-ancestors \(framers)", "require-trusted-types-for 'script'"]
        return (["default-src 'none'"] + directives + fixed).joined(separator: "; ")
    }
}
