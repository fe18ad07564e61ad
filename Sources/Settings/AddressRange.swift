import Glibc
import LatchkeyWire

/// An IPv4 or IPv6 address, or a range of them in CIDR notation, spelled as `inet_ntop` spells it.
package struct AddressRange: Sendable, Equatable, CustomStringConvertible {
    package let description: String

    init(_ text: String) throws(InvalidValue) {
        let parts = text.split(separator: "/", maxSplits: 1, omittingEmptySubsequences: false)
        let family = text.contains(":") ? AF_INET6 : AF_INET
        var bytes = [UInt8](repeating: 0, count: family == AF_INET6 ? 16 : 4)
        let width = bytes.count * 8
        guard inet_pton(family, String(parts[0]), &bytes) == 1,
            let length = parts.count == 2 ? UInt8(parts[1]).map(Int.init) : width, length <= width
        else {
            throw InvalidValue(
                "Give an address or a range, such as 192.0.2.7, 10.0.0.0/8 or 2001:db8::/32: no host name, port or "
                    + "brackets. Separate them with commas.")
        }
        let network = bytes.enumerated().map { index, byte in byte & ~(0xff >> max(0, length - 8 * index)) }
        description = Self.text(of: network, family: family) + (length == width ? "" : "/\(length)")
        guard network == bytes else {
            throw InvalidValue("Write \(parts[0]) for that one address, or \(description) for the whole range.")
        }
    }

    private static func text(of bytes: [UInt8], family: Int32) -> String {
        var text = [CChar](repeating: 0, count: Int(INET6_ADDRSTRLEN))
        inet_ntop(family, bytes, &text, socklen_t(text.count))
        return String(decoding: text.prefix { $0 != 0 }.map(UInt8.init), as: UTF8.self)
    }
}
