import LatchkeyWire

/// The pages' accent colour, written in hexadecimal as in CSS. The `#` is optional.
package struct AccentColor: Sendable {
    /// Red, green and blue.
    package let channels: [UInt8]

    init(_ text: String) throws(InvalidValue) {
        let digits = text.hasPrefix("#") ? String(text.dropFirst()) : text
        guard let channels = Hex.decode(digits.count == 3 ? digits.map { "\($0)\($0)" }.joined() : digits),
            channels.count == 3
        else { throw InvalidValue("Give a colour in hexadecimal, such as 0b57d0.") }
        self.channels = channels
    }
}
