import FoundationEssentials
import LatchkeyWire

/// The `KEY=value` file, read as a shell would read it but with nothing expanded, whichever editor saved it.
package enum SettingsFile {
    package static let defaultPath: String = "/etc/latchkey/latchkey.env"
    static let sizeLimit: Int = 1 << 20

    /// Each opening quote with its closing one; word processors and chat tools curl them.
    private static let quotes: [Unicode.Scalar: Unicode.Scalar] = ["\"": "\"", "'": "'", "“": "”", "‘": "’"]
    private static let escapedInDoubleQuotes: String.UnicodeScalarView = "\"\\$`".unicodeScalars

    /// The assignments by name; of two to one name, the later counts. Errors never quote a value.
    package static func parse(_ bytes: [UInt8], path: String) throws(SettingsError) -> [String: String] {
        guard let text = String(bytes: bytes, encoding: .init(ofFile: bytes)), !text.utf8.contains(0) else {
            throw SettingsError("\(path) is not UTF-8 text. Save it again as UTF-8.")
        }
        var assignments: [String: String] = [:]
        let lines = text.split(omittingEmptySubsequences: false) { $0 == "\n" || $0 == "\r\n" || $0 == "\r" }
        for (index, line) in lines.enumerated() {
            let line = String(line.unicodeScalars.drop { $0 == "\u{feff}" }).trimmed
            guard !line.isEmpty, line.unicodeScalars.first != "#" else { continue }
            do {
                let (name, value) = try assignment(line.unicodeScalars[...])
                assignments[name] = value
            } catch {
                throw SettingsError("\(path), line \(index + 1): \(error)")
            }
        }
        return assignments
    }

    /// Text that `parse` and a shell both read back as `values`.
    package static func text(_ values: [Key: String]) -> String {
        Key.allCases.compactMap { key in values[key].map { "\(key.name)=\(quoted($0))\n" } }.joined()
    }

    private static func quoted(_ value: String) -> String {
        if value.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || "_-.,:/@%=?".contains($0)) }) {
            return value
        }
        return "\"" + value.unicodeScalars.map { escapedInDoubleQuotes.contains($0) ? "\\\($0)" : "\($0)" }.joined()
            + "\""
    }

    private static func assignment(_ line: Substring.UnicodeScalarView) throws(InvalidValue) -> (String, String) {
        let left = line.prefix { $0 != "=" }
        var words = String(left).split(whereSeparator: \.isWhitespace)
        if words.count == 2, words[0] == "export" { words.removeFirst() }
        guard left.endIndex != line.endIndex, words.count == 1,
            words[0].allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "_" || $0 == "-") })
        else { throw InvalidValue("Write LATCHKEY_NAME=value on one line, or start a comment with #.") }
        guard let value = value(line[left.endIndex...].dropFirst()) else {
            throw InvalidValue("\(words[0]) has an unclosed quote or text after it. Put quotes round the whole value.")
        }
        return (String(words[0]), value)
    }

    private static func value(_ text: Substring.UnicodeScalarView) -> String? {
        var rest = text.drop(while: \.properties.isWhitespace)
        guard let closing = rest.first.flatMap({ quotes[$0] }) else {
            // A # starts a comment only after a space, so that a password may hold one.
            let comment = zip(text.indices, text.dropFirst()).first { text[$0].properties.isWhitespace && $1 == "#" }
            return String(text[..<(comment?.0 ?? text.endIndex)]).trimmed
        }
        rest.removeFirst()
        var value = ""
        while var scalar = rest.popFirst() {
            if scalar == closing {
                let next = rest.first { !$0.properties.isWhitespace }
                return next == nil || next == "#" ? value : nil
            }
            if closing == "\"", scalar == "\\", rest.first.map(escapedInDoubleQuotes.contains) == true {
                scalar = rest.removeFirst()
            }
            value.unicodeScalars.append(scalar)
        }
        return nil
    }
}
