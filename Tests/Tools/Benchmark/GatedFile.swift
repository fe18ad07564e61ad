import Foundation
import Harness

/// One small file behind one gate, and the cookies of the people who have passed it.
struct GatedFile: Sendable {
    static let path: String = "/private/page.txt"
    static let appHost: String = "app.localhost"
    private static let sessionCount: Int = 100

    private let host: String
    private let cookies: [String]

    /// Each person is signed in to Latchkey, and opens the file once in a browser.
    init(on host: String, port: Int, for population: Population) throws {
        self.host = host
        cookies = try (1...min(population.count, Self.sessionCount)).map { number in
            try Self.cookie(from: host, port: port, session: population.secrets(number).cookie)
        }
    }

    func fetch(_ number: Int, as visitor: Visitor) throws {
        visitor.headers = "Cookie: \(cookies[number % cookies.count])\r\n"
        try visitor.send(Self.path, to: host)
    }

    /// Puts the file in a gated location of Latchkey's host, on a gated host, and behind oauth2-proxy.
    static func configure(_ folder: TemporaryFolder, port: Int) throws {
        try folder.write("www" + path, "private")
        try folder.write(
            "latchkey.d/gate.conf",
            "location ^~ /private/ { set $latchkey_group *; include snippets/latchkey-gate.conf; }")
        try folder.write(
            "http.d/app.conf",
            """
            server {
                listen 127.0.0.1:\(port);
                server_name \(appHost);
                root \(folder.path)/www;
                include snippets/latchkey-gate-server.conf;
            }
            """)
        try folder.write("http.d/proxy.conf", OAuth2Proxy.nginx(in: folder, port: port))
    }

    /// Follows the redirects to the file. Gives the cookie that the host set last.
    private static func cookie(from host: String, port: Int, session: String) throws -> String {
        let visitor = Visitor(port: port)
        var jars = ["localhost": "latchkey_session=\(session)"]
        var (nextHost, target) = (host, path)
        for _ in 0..<5 {
            visitor.headers = "Accept: text/html\r\nCookie: \(jars[nextHost] ?? "")\r\n"
            let head = try visitor.send(target, to: nextHost, status: nil).head
            if let cookie = Visitor.value(of: "Set-Cookie", in: head.reversed()) {
                jars[nextHost] = String(cookie.prefix { $0 != ";" })
            }
            guard let location = Visitor.value(of: "Location", in: head).flatMap({ URLComponents(string: String($0)) })
            else { return jars[host] ?? "" }
            nextHost = location.host ?? nextHost
            target = location.percentEncodedPath + (location.percentEncodedQuery.map { "?" + $0 } ?? "")
        }
        throw HarnessError("\(host) redirects without end.")
    }
}
