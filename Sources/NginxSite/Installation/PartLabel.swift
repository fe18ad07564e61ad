import Addresses
import LatchkeyCrypto
import LatchkeyWire
import Settings

/// The first line of a printed part. It records how to print that part again, and shows whether it has been edited.
///
///     # Latchkey part=site listen=127.0.0.1%3A8443 checksum=8c1f0a9b3e5d7f21
struct PartLabel {
    static let start: String = "# Latchkey "

    private let fields: [(name: String, value: String)]

    fileprivate init(_ fields: [(name: String, value: String?)], listen: [ListenAddress], text: String) {
        self.fields =
            fields.compactMap { name, value in value.map { (name, $0) } } + listen.map { ("listen", $0.description) }
            + [("checksum", Self.checksum(of: Directive.all(in: text)))]
    }

    init?(of file: ConfigurationFile) {
        let line = file.text.prefix { !$0.isNewline }
        let query = Array(line.dropFirst(Self.start.count).replacing(" ", with: "&").utf8)
        guard line.hasPrefix(Self.start), let fields = PercentEncoding.fields(query, plus: .literal) else { return nil }
        self.fields = fields
        guard part != nil || app != nil, self["checksum"] != nil else { return nil }
    }

    /// Nil for the block of an app.
    var part: NginxSite.Part? { self["part"].flatMap(NginxSite.Part.init) }

    var app: AppBlock? {
        guard let origin = try? self["app"].map(WebOrigin.init), let upstream = try? self["upstream"].map(Upstream.init)
        else { return nil }
        var app = AppBlock(origin: origin, upstream: upstream)
        app.listen = listen
        if let chain = self["certificate"], let key = self["key"] {
            app.certificate = CertificateFiles(chain: chain, key: key)
        }
        return app
    }

    /// The addresses that `--listen` gave.
    var listen: [ListenAddress] { fields.filter { $0.name == "listen" }.compactMap { try? ListenAddress($0.value) } }

    var hadGatedApp: Bool { self["gates"] != nil }

    fileprivate var line: String {
        Self.start + fields.map { "\($0.name)=\(PercentEncoding.encode($0.value))" }.joined(separator: " ")
    }

    /// Whether the file still has the directives that were printed. Comments and layout may differ.
    func matches(_ file: ConfigurationFile) -> Bool {
        self["checksum"] == Self.checksum(of: file.directives)
    }

    private subscript(name: String) -> String? { fields.first { $0.name == name }?.value }

    private static func checksum(of directives: [Directive]) -> String {
        let text = directives.map { "\($0)\($0.ending)" }.joined(separator: "\n")
        return String(Hex.encode(SHA256.hash(Array(text.utf8))).prefix(16))
    }
}

extension NginxSite {
    /// A part under its label. A snippet needs none, since it is known by its name.
    package func labelledText(of part: Part) -> String {
        let text = text(of: part)
        guard !part.isSnippet else { return text }
        let fields = [("part", part.rawValue), ("gates", part == .site && hasGatedApp == true ? "1" : nil)]
        return PartLabel(fields, listen: part == .site ? listen : [], text: text).line + "\n" + text
    }

    package func labelledText(of app: AppBlock) -> String {
        let text = text(of: app)
        let fields = [
            ("app", app.origin.description), ("upstream", app.upstream.description),
            ("certificate", app.certificate?.chain), ("key", app.certificate?.key),
        ]
        return PartLabel(fields, listen: app.listen, text: text).line + "\n" + text
    }
}
