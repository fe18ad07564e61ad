import Foundation
import Harness
import LatchkeyWire
import Settings
import Synchronization
import Testing

/// Plays a browser on a stack's port: it keeps each host's cookies apart, and follows redirects between the hosts.
final class GatedVisitor: Sendable {
    private let stack: Stack
    private let clients: Mutex<[String: HTTPClient]> = Mutex([:])

    /// `signedIn` lends its cookies for Latchkey's own host.
    init(on stack: Stack, signedIn: App? = nil) {
        self.stack = stack
        if let signedIn { client(for: stack.origin).cookies = signedIn.http.cookies }
    }

    func client(for url: String) -> HTTPClient {
        let host = String(url.split(separator: "/")[1])
        return clients.withLock { clients in
            let client = clients[host] ?? HTTPClient(port: stack.port, host: host)
            clients[host] = client
            return client
        }
    }

    /// One request for a page.
    func step(_ url: String) throws -> HTTPResponse {
        let path = url.split(separator: "/", maxSplits: 2, omittingEmptySubsequences: true).dropFirst(2).first ?? ""
        return try client(for: url).get("/" + path.prefix { $0 != "#" }, headers: Gated.navigation)
    }

    /// The first answer that is no redirect, and its address.
    @discardableResult
    func open(_ url: String) throws -> (url: String, answer: HTTPResponse) {
        var url = url
        for _ in 0..<6 {
            let answer = try step(url)
            guard answer.status == 302 else { return (url, answer) }
            url = answer.location
        }
        throw HarnessError("The redirects do not end at \(url)")
    }

    /// Stops short of the callback, and gives its address.
    func callbackURL(for url: String) throws -> String {
        let callback = try step(step(url).location).location
        try #require(callback.contains("/.latchkey/callback?code="))
        return callback
    }
}

extension Stack {
    /// Latchkey on a host of its own.
    static let ownHost: [Key: String] = [
        .rpID: "login.example.test", .origins: "https://login.example.test", .adminGroup: "admin",
    ]

    /// Registers a gated app, and gives what the command printed.
    @discardableResult
    func gate(_ name: String, at origin: String, for group: String = "staff") throws -> JSON {
        try latchkey("apps", "add", name, "--gate", origin, "--group", group, "--json").printedJSON()
    }
}
