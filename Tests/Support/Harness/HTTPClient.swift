import Foundation
import LatchkeyWire
import Posix
import Synchronization

/// A blocking HTTP/1.1 client for loopback, which sends exactly what it is given and follows no redirect.
///
/// Each request has its own connection, so threads may share a client. The jar keeps cookies by name alone:
/// what a browser makes of their attributes is for the tests that use a browser.
package final class HTTPClient: Sendable {
    private let connect: @Sendable () throws -> StreamSocket
    private let host: String
    private let awaitsClose: Bool
    private let owner: (any Sendable)?
    private let jar: Mutex<[String: String]> = Mutex([:])

    /// `source` is the loopback address to come from. `owner` is kept alive as long as the client.
    /// `awaitsClose` is false for a server that ignores `Connection: close`, as chromedriver does.
    package init(
        port: Int, host: String? = nil, address: String = "127.0.0.1", from source: String? = nil,
        keeping owner: (any Sendable)? = nil, awaitsClose: Bool = true
    ) {
        self.awaitsClose = awaitsClose
        connect = { try StreamSocket(host: address, port: port, from: source, timeout: 60) }
        self.host = host ?? "localhost:\(port)"
        self.owner = owner
    }

    package init(socket: String, keeping owner: (any Sendable)? = nil) {
        connect = { try StreamSocket(path: socket, timeout: 60) }
        host = "localhost"
        awaitsClose = true
        self.owner = owner
    }

    package var cookies: [String: String] {
        get { jar.withLock { $0 } }
        set { jar.withLock { $0 = newValue } }
    }

    package func get(_ target: String, headers: [String: String] = [:]) throws -> HTTPResponse {
        try send("GET", target, headers: headers)
    }

    package func post(_ target: String, json: JSON, headers: [String: String] = [:]) throws -> HTTPResponse {
        let headers = headers.merging(["Content-Type": "application/json"]) { given, _ in given }
        return try send("POST", target, headers: headers, body: json.bytes)
    }

    /// `headers` replace the client's own Host, Cookie and Content-Length; an empty value leaves one out.
    package func send(
        _ method: String, _ target: String, headers: [String: String] = [:], body: [UInt8]? = nil
    ) throws -> HTTPResponse {
        let own = [
            "Host": host, "Connection": "close", "Content-Length": body.map { "\($0.count)" } ?? "",
            "Cookie": cookies.map { "\($0)=\($1)" }.sorted().joined(separator: "; "),
        ]
        // Host comes first, as it does from browsers and proxies.
        let all = own.merging(headers) { $1 }.filter { !$1.isEmpty }.sorted { $0.key == "Host" && $1.key != "Host" }
        let lines = all.map { "\($0): \($1)\r\n" }
        return try send(raw: Array("\(method) \(target) HTTP/1.1\r\n\(lines.joined())\r\n".utf8) + (body ?? []))
    }

    /// Sends the bytes and reads until the server closes, so they should include `Connection: close`.
    package func send(raw request: [UInt8]) throws -> HTTPResponse {
        let socket = try connect()
        // A server may answer and hang up before it has read a request that it refuses.
        try? socket.send(request)
        var bytes = try socket.receive()
        while awaitsClose || !Self.isWhole(bytes), let more = try? socket.receive(), !more.isEmpty { bytes += more }
        let response = try HTTPResponse(parsing: bytes)
        for line in response.headers(named: "Set-Cookie") {
            let pair = line.prefix { $0 != ";" }.split(separator: "=", maxSplits: 1).map(String.init)
            guard let name = pair.first else { continue }
            jar.withLock { $0[name] = line.lowercased().contains("max-age=0") ? nil : pair.dropFirst().first }
        }
        return response
    }

    private static func isWhole(_ bytes: [UInt8]) -> Bool {
        guard let response = try? HTTPResponse(parsing: bytes) else { return false }
        return response.header("Content-Length") == "\(response.body.count)"
    }
}
