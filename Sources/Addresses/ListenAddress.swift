import LatchkeyWire
import Posix

/// Where the pool takes connections from nginx.
package enum ListenAddress: Sendable, Equatable, CustomStringConvertible {
    case unix(path: String)
    case tcp(host: String, port: Int)

    /// What `sockaddr_un` holds.
    package static let longestPath: Int = 107

    /// Reads a socket's path, with or without nginx's `unix:`, or `host:port`.
    package init(_ text: String) throws(InvalidValue) {
        let path = text.hasPrefix("unix:") ? String(text.dropFirst(5)) : text
        if path.contains("/"), !text.hasPrefix("tcp:"), !text.hasPrefix("http:") {
            guard path.utf8.count <= Self.longestPath else {
                throw InvalidValue("A socket's path holds at most \(Self.longestPath) bytes. Choose a shorter one.")
            }
            self = .unix(path: path)
        } else if let address = HostAndPort(text[...]), let port = address.port {
            self = .tcp(host: address.host, port: port)
        } else {
            throw InvalidValue("Give a socket's path, such as /run/latchkey/latchkey.sock, or host:port.")
        }
    }

    package func connect(timeout seconds: Int = 5) throws(SystemError) -> StreamSocket {
        switch self {
        case .unix(let path): try StreamSocket(path: path, timeout: seconds)
        case .tcp(let host, let port): try StreamSocket(host: host, port: port, timeout: seconds)
        }
    }

    package var description: String {
        switch self {
        case .unix(let path): path
        case .tcp(let host, let port): HostAndPort(host: host, port: port).text
        }
    }
}
