/// One directive of nginx's configuration, such as `listen 443 ssl;`, or the end of a block.
struct Directive: Equatable, CustomStringConvertible {
    /// The name and the arguments, without their quotes.
    let words: [String]
    /// One of `;`, `{` and `}`.
    let ending: Unicode.Scalar

    var name: String { words.first ?? "" }
    var arguments: [String] { Array(words.dropFirst()) }
    var description: String { words.joined(separator: " ") }

    /// Splits text as nginx does, and drops comments and layout. Whether the text is valid is left to `nginx -t`.
    static func all(in text: String) -> [Directive] {
        var directives: [Directive] = []
        var words: [String] = []
        var rest = text.unicodeScalars[...]
        while let first = rest.popFirst() {
            switch first {
            case " ", "\t", "\r", "\n": continue
            case "#": rest = rest.drop { $0 != "\n" }
            case ";", "{", "}":
                directives.append(Directive(words: words, ending: first))
                words = []
            case "\"", "'":
                words.append(word(from: &rest, startingWith: "") { scalar, _ in scalar == first })
                _ = rest.popFirst()
            default:
                words.append(word(from: &rest, startingWith: String(first), until: endsBareWord))
            }
        }
        return directives
    }

    /// The brace in `${name}` opens no block.
    private static func endsBareWord(_ scalar: Unicode.Scalar, after word: String) -> Bool {
        " \t\r\n;".unicodeScalars.contains(scalar) || (scalar == "{" && !word.hasSuffix("$"))
    }

    private static func word(
        from rest: inout Substring.UnicodeScalarView, startingWith start: String,
        until isEnd: (Unicode.Scalar, String) -> Bool
    ) -> String {
        var word = start
        while let scalar = rest.first, !isEnd(scalar, word) {
            word.unicodeScalars.append(rest.removeFirst())
            if scalar == "\\", let escaped = rest.popFirst() { word.unicodeScalars.append(escaped) }
        }
        return word
    }
}
