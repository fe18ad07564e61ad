/// RFC 3986 percent-encoding, and the `name=value&…` lists of queries and forms.
package enum PercentEncoding {
    /// What `+` stands for: forms and PHP say a space, while apps that build URLs by hand mean the sign.
    package enum Plus: Sendable {
        case space
        case literal
    }

    /// Encodes everything but the unreserved characters, and `spared`.
    package static func encode(_ text: String, sparing spared: Unicode.Scalar? = nil) -> String {
        encode(
            text,
            except: { scalar in
                switch scalar {
                case "a"..."z", "A"..."Z", "0"..."9", "-", ".", "_", "~": true
                default: scalar == spared
                }
            })
    }

    /// Encodes only `%` and what is not printable ASCII, so that ordinary text reaches an app as it is.
    package static func encodeForHeader(_ text: String) -> String {
        encode(text, except: { (" "..."~").contains($0) && $0 != "%" })
    }

    /// `isPlain` is asked about each byte, and must hold only for ASCII.
    private static func encode(_ text: String, except isPlain: (Unicode.Scalar) -> Bool) -> String {
        if text.utf8.allSatisfy({ isPlain(Unicode.Scalar($0)) }) { return text }
        var output: [UInt8] = []
        for byte in text.utf8 {
            if isPlain(Unicode.Scalar(byte)) {
                output.append(byte)
            } else {
                output += ("%" + Hex.encode([byte]).uppercased()).utf8
            }
        }
        return String(decoding: output, as: UTF8.self)
    }

    /// Nil unless the result is UTF-8 without too many combining marks in a row. A `%` that starts no escape stands
    /// for itself, as in browsers and PHP.
    package static func decode(_ bytes: ArraySlice<UInt8>, plus: Plus = .literal) -> String? {
        var output: [UInt8] = []
        output.reserveCapacity(bytes.count)
        var rest = bytes
        while let byte = rest.popFirst() {
            if byte == UInt8(ascii: "%"), rest.count >= 2,
                let high = Hex.value(of: rest[rest.startIndex]), let low = Hex.value(of: rest[rest.startIndex + 1])
            {
                output.append(high << 4 | low)
                rest.removeFirst(2)
            } else {
                output.append(byte == UInt8(ascii: "+") && plus == .space ? UInt8(ascii: " ") : byte)
            }
        }
        return String(validatingUTF8Bytes: output[...]).flatMap { $0.hasTooManyMarks ? nil : $0 }
    }

    /// The fields of a query or form, in order; nil unless all decode.
    package static func fields(_ bytes: [UInt8], plus: Plus) -> [(name: String, value: String)]? {
        var fields: [(name: String, value: String)] = []
        for field in bytes.split(separator: UInt8(ascii: "&")) {
            let equals = field.firstIndex(of: UInt8(ascii: "=")) ?? field.endIndex
            guard let name = decode(field[..<equals], plus: plus),
                let value = decode(field[equals...].dropFirst(), plus: plus)
            else { return nil }
            fields.append((name, value))
        }
        return fields
    }
}
