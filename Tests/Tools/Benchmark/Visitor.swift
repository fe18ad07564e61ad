import Harness
import LatchkeyWire
import Posix

/// A client that keeps its connection to nginx, as browsers and apps do.
final class Visitor {
    /// Header lines to send with every request.
    var headers: String = ""
    private let port: Int
    private var socket: StreamSocket?

    init(port: Int) { self.port = port }

    /// A POST if there is `json` or a `form`. Throws if the answer has another `status`.
    @discardableResult
    func send(
        _ target: String, to host: String = "localhost", json: JSON? = nil, form: String? = nil, status: Int? = 200
    ) throws -> (head: [Substring], body: [UInt8]) {
        let body = json?.bytes ?? Array((form ?? "").utf8)
        let type = json == nil ? "x-www-form-urlencoded" : "json"
        let request =
            "\(body.isEmpty ? "GET" : "POST") \(target) HTTP/1.1\r\nHost: \(host):\(port)\r\n\(headers)"
            + (body.isEmpty ? "\r\n" : "Content-Type: application/\(type)\r\nContent-Length: \(body.count)\r\n\r\n")
        let socket = try self.socket.take() ?? StreamSocket(host: "127.0.0.1", port: port, timeout: 30)
        try socket.send(Array(request.utf8) + body)

        var bytes: [UInt8] = []
        func receive() throws {
            let more = try socket.receive()
            guard !more.isEmpty else { throw HarnessError("nginx closed the connection.") }
            bytes += more
        }
        while Self.headLength(of: bytes) == nil { try receive() }
        let headLength = Self.headLength(of: bytes) ?? 0
        let head = String(decoding: bytes[..<headLength], as: UTF8.self).utf8.split { $0 == 13 || $0 == 10 }
            .map(Substring.init)
        let length = Self.value(of: "Content-Length", in: head).flatMap { Int($0) } ?? 0
        while bytes.count < headLength + length { try receive() }
        if Self.value(of: "Connection", in: head) != "close" { self.socket = socket }
        if let status, head.first?.hasPrefix("HTTP/1.1 \(status)") != true {
            throw HarnessError(String(decoding: bytes, as: UTF8.self))
        }
        return (head, Array(bytes[headLength...]))
    }

    /// Begins a ceremony as someone new, and gives its challenge.
    func begin(_ target: String) throws -> [UInt8] {
        headers = ""
        let answer = try send(target)
        headers = "Cookie: \(Self.value(of: "Set-Cookie", in: answer.head)?.prefix { $0 != ";" } ?? "")\r\n"
        return try JSON(parsing: answer.body)["publicKey"]?["challenge"]?.string.flatMap(Base64.decode) ?? []
    }

    private static func headLength(of bytes: [UInt8]) -> Int? {
        bytes.indices.dropFirst(2).first { bytes[$0] == 10 && bytes[$0 - 2] == 10 }.map { $0 + 1 }
    }

    static func value(of name: String, in head: [Substring]) -> Substring? {
        head.first { $0.hasPrefix(name + ": ") }?.dropFirst(name.count + 2)
    }
}
