import Glibc

/// The addresses that plain HTTP may go to: loopback, RFC 1918, the shared range of RFC 6598 that VPNs use, and
/// unique local IPv6. Link-local addresses are left out, since that is where clouds keep a machine's credentials.
package enum PrivateNetwork {
    /// `address` has the 4 bytes of IPv4 or the 16 of IPv6.
    package static func contains(_ address: [UInt8]) -> Bool {
        guard address.count == 4 else {
            let isLoopback = address == Array(repeating: 0, count: 15) + [1]
            return isLoopback || address.first == 0xfc || address.first == 0xfd
        }
        switch (address[0], address[1]) {
        case (127, _), (10, _), (172, 16...31), (192, 168), (100, 64...127): return true
        default: return false
        }
    }

    static func contains(socketAddress: UnsafeRawPointer, family: Int32) -> Bool {
        switch family {
        case AF_INET: contains(withUnsafeBytes(of: socketAddress.load(as: sockaddr_in.self).sin_addr) { Array($0) })
        case AF_INET6: contains(withUnsafeBytes(of: socketAddress.load(as: sockaddr_in6.self).sin6_addr) { Array($0) })
        default: false
        }
    }
}
