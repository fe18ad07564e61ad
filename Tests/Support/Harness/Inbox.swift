import Foundation
import LatchkeyWire
import Posix

/// An HTTP server on loopback that keeps what is posted to it, and answers as well or as badly as a test wants.
package final class Inbox: Sendable {
    package enum Answer: Sendable {
        case status(Int)
        /// Status 200, after a while.
        case slow(seconds: UInt32)
        case redirect(to: String)
        /// Nothing, until the client gives up.
        case silence
        /// Status 200 and a gigabyte.
        case flood
    }

    package struct Post: Sendable {
        package let path: String
        /// By their names in lower case.
        package let headers: [String: String]
        package let body: [UInt8]

        package var json: JSON { (try? JSON(parsing: body)) ?? .null }
        package var logoutToken: WebToken {
            WebToken(PercentEncoding.fields(body, plus: .space)?.first { $0.name == "logout_token" }?.value ?? "")
        }
    }

    private struct State {
        var answer: Answer
        var posts: [Post] = []
        var floodedBytes: Int = 0
    }

    package let port: Int
    private let listener: Int32
    private let state: Locked<State>

    package init(_ answer: Answer = .status(200), port: Int? = nil) throws {
        let (state, listener) = (
            Locked(State(answer: answer)), socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
        )
        self.port = try port ?? freePort()
        self.state = state
        self.listener = listener
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_port = UInt16(self.port).bigEndian
        address.sin_addr.s_addr = inet_addr("127.0.0.1")
        let bound = withUnsafeBytes(of: address) {
            bind(listener, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t($0.count))
        }
        guard bound == 0, listen(listener, 64) == 0 else { throw SystemError("listen for an inbox") }
        Thread.detachNewThread {
            defer { close(listener) }
            while case let client = accept(listener, nil, nil), client >= 0 {
                _ = fcntl(client, F_SETFD, FD_CLOEXEC)
                Thread.detachNewThread { Self.serve(client, state) }
            }
        }
    }

    deinit { shutdown(listener, Int32(SHUT_RDWR)) }

    package var url: String { "http://127.0.0.1:\(port)/inbox" }
    package var posts: [Post] { state.withLock { $0.posts } }
    /// How much of its floods the clients took, or left in the kernel's buffers.
    package var floodedBytes: Int { state.withLock { $0.floodedBytes } }
    /// The `sid` of each logout token.
    package var sids: Set<String> { Set(posts.compactMap { $0.logoutToken.claims["sid"]?.string }) }

    package func answer(_ answer: Answer) { state.withLock { $0.answer = answer } }

    /// Waits until there are at least that many.
    @discardableResult
    package func posts(atLeast count: Int) throws -> [Post] {
        guard waitUntil(seconds: 60, { posts.count >= count }) else {
            throw HarnessError("Only \(posts.count) of \(count) posts came.")
        }
        return posts
    }

    private static func serve(_ client: Int32, _ state: Locked<State>) {
        defer { close(client) }
        guard let post = readPost(from: client) else { return }
        let answer = state.withLock {
            $0.posts.append(post)
            return $0.answer
        }
        func send(_ text: String) -> Bool { Glibc.send(client, text, text.utf8.count, Int32(MSG_NOSIGNAL)) > 0 }
        let end = "Content-Length: 0\r\nConnection: close\r\n\r\n"
        switch answer {
        case .status(let status): _ = send("HTTP/1.1 \(status) Answer\r\n" + end)
        case .slow(let seconds):
            sleep(seconds)
            _ = send("HTTP/1.1 200 OK\r\n" + end)
        case .redirect(let url): _ = send("HTTP/1.1 307 Moved\r\nLocation: \(url)\r\n" + end)
        case .silence: _ = receive(from: client)
        case .flood:
            _ = send("HTTP/1.1 200 OK\r\nContent-Length: \(1 << 30)\r\n\r\n")
            let chunk = String(repeating: "x", count: 1 << 16)
            for _ in 0..<1 << 14 {
                guard send(chunk) else { return }
                state.withLock { $0.floodedBytes += 1 << 16 }
            }
        }
    }

    private static func readPost(from client: Int32) -> Post? {
        var bytes: [UInt8] = []
        while let more = receive(from: client) {
            bytes += more
            guard let gap = bytes.firstRange(of: Array("\r\n\r\n".utf8)) else { continue }
            let lines = String(decoding: bytes[..<gap.lowerBound], as: UTF8.self).split(separator: "\r\n")
            let pairs = lines.dropFirst().map { $0.split(separator: ":", maxSplits: 1).map { String($0).trimmed } }
            let headers = Dictionary(pairs.map { ($0[0].lowercased(), $0.last ?? "") }) { $1 }
            let body = Array(bytes[gap.upperBound...])
            guard headers["content-length"] ?? "0" == "\(body.count)" else { continue }
            return Post(path: String(lines[0].split(separator: " ")[1]), headers: headers, body: body)
        }
        return nil
    }

    private static func receive(from client: Int32) -> [UInt8]? {
        var chunk = [UInt8](repeating: 0, count: 16_384)
        let count = read(client, &chunk, chunk.count)
        return count > 0 ? Array(chunk[..<count]) : nil
    }
}
