import Addresses
import LatchkeyCrypto
import LatchkeyWire

/// The first line of a printed part. It records how to print that part again, and shows whether it has been edited.
///
///     # Latchkey part=site listen=127.0.0.1%3A8443 checksum=8c1f0a9b3e5d7f21
struct PartLabel {
    private static let start: String = "# Latchkey "

    let part: NginxSite.Part
    let listen: [ListenAddress]
    private let checksum: String

    init(part: NginxSite.Part, listen: [ListenAddress], text: String) {
        self.part = part
        self.listen = listen
        checksum = Self.checksum(of: Directive.all(in: text))
    }

    init?(of file: ConfigurationFile) {
        let line = file.text.prefix { !$0.isNewline }
        let values = { (name: String) in
            line.split(separator: " ").filter { $0.hasPrefix(name + "=") }.map { String($0.dropFirst(name.count + 1)) }
        }
        guard line.hasPrefix(Self.start), let part = values("part").first.flatMap(NginxSite.Part.init),
            let checksum = values("checksum").first
        else { return nil }
        self.part = part
        self.checksum = checksum
        listen = values("listen").compactMap { PercentEncoding.decode(Array($0.utf8)[...]) }
            .compactMap { try? ListenAddress($0) }
    }

    var line: String {
        let addresses = listen.map { "listen=" + PercentEncoding.encode($0.description) }
        return Self.start + (["part=\(part.rawValue)"] + addresses + ["checksum=\(checksum)"]).joined(separator: " ")
    }

    /// Whether the file still has the directives that were printed. Comments and layout may differ.
    func matches(_ file: ConfigurationFile) -> Bool {
        checksum == Self.checksum(of: file.directives)
    }

    private static func checksum(of directives: [Directive]) -> String {
        let text = directives.map { "\($0)\($0.ending)" }.joined(separator: "\n")
        return String(Hex.encode(SHA256.hash(Array(text.utf8))).prefix(16))
    }
}

extension NginxSite {
    /// A part under its label. A snippet is known by its name, and stays the same as the package's copy.
    package func labelledText(of part: Part) -> String {
        let text = text(of: part)
        guard !part.isSnippet else { return text }
        return PartLabel(part: part, listen: part == .site ? listen : [], text: text).line + "\n" + text
    }
}
