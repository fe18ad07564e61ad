import Glibc

/// A blocking client connection, for probing servers.
package final class StreamSocket {
    private let descriptor: Int32
    private let name: String

    package convenience init(path: String, timeout seconds: Int = 5) throws(SystemError) {
        let address = try UnixAddress.with(path) { Array(UnsafeRawBufferPointer(start: $0, count: Int($1))) }
        try self.init(family: AF_UNIX, name: path, timeout: seconds)
        try call(connect, address, to: "connect to")
    }

    /// `source` is the local address to connect from.
    package convenience init(
        host: String, port: Int, from source: String? = nil, timeout seconds: Int = 5
    ) throws(SystemError) {
        let (family, address) = try Self.resolve(host, port: port)
        try self.init(family: family, name: "\(host):\(port)", timeout: seconds)
        if let source { try call(bind, Self.resolve(source, port: 0).address, to: "use \(source) for") }
        try call(connect, address, to: "connect to")
    }

    private init(family: Int32, name: String, timeout seconds: Int) throws(SystemError) {
        let descriptor = socket(family, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
        self.descriptor = try SystemError.check(descriptor, "make a socket for \(name)")
        self.name = name
        var timeout = timeval(tv_sec: seconds, tv_usec: 0)
        for option in [SO_RCVTIMEO, SO_SNDTIMEO] {
            setsockopt(descriptor, SOL_SOCKET, option, &timeout, socklen_t(MemoryLayout<timeval>.size))
        }
    }

    deinit { close(descriptor) }

    /// Throws what a server would meet if it tried to listen there now.
    package static func checkFree(host: String, port: Int) throws(SystemError) {
        let (family, address) = try resolve(host, port: port)
        let probe = try StreamSocket(family: family, name: "port \(port)", timeout: 1)
        var reuse: Int32 = 1
        setsockopt(probe.descriptor, SOL_SOCKET, SO_REUSEADDR, &reuse, socklen_t(MemoryLayout<Int32>.size))
        try probe.call(bind, address, to: "listen on")
    }

    package func send(_ bytes: [UInt8]) throws(SystemError) {
        var rest = bytes[...]
        while !rest.isEmpty {
            let count = rest.withUnsafeBytes { Glibc.send(descriptor, $0.baseAddress, $0.count, Int32(MSG_NOSIGNAL)) }
            if count < 0, errno == EINTR { continue }
            guard count >= 0 else { throw SystemError("send to \(name)") }
            rest.removeFirst(count)
        }
    }

    /// The next bytes to arrive; none once the other end has closed.
    package func receive() throws(SystemError) -> [UInt8] {
        var chunk = [UInt8](repeating: 0, count: 16_384)
        while true {
            let count = read(descriptor, &chunk, chunk.count)
            if count >= 0 { return Array(chunk[..<count]) }
            guard errno == EINTR else {
                throw SystemError("read from \(name)", code: errno == EAGAIN ? ETIMEDOUT : errno)
            }
        }
    }

    private func call(
        _ function: (Int32, UnsafePointer<sockaddr>?, socklen_t) -> Int32, _ address: [UInt8], to action: String
    ) throws(SystemError) {
        let code = address.withUnsafeBytes { bytes in
            let start = bytes.baseAddress?.assumingMemoryBound(to: sockaddr.self)
            return function(descriptor, start, socklen_t(bytes.count)) == 0 ? 0 : errno
        }
        guard code == 0 else { throw SystemError("\(action) \(name)", code: code == EINPROGRESS ? ETIMEDOUT : code) }
    }

    private static func resolve(_ host: String, port: Int) throws(SystemError) -> (family: Int32, address: [UInt8]) {
        var list: UnsafeMutablePointer<addrinfo>?
        guard getaddrinfo(host, String(port), nil, &list) == 0, let first = list?.pointee else {
            throw SystemError("find the host \(host)", code: EADDRNOTAVAIL)
        }
        defer { freeaddrinfo(list) }
        return (first.ai_family, Array(UnsafeRawBufferPointer(start: first.ai_addr, count: Int(first.ai_addrlen))))
    }
}
