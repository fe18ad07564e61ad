import Harness
import LatchkeyWire
import NginxSite
import Settings
import Testing

/// nginx text and accounts for the gate's tests.
enum Gated {
    static let navigation: [String: String] = ["Accept": "text/html,application/xhtml+xml"]

    /// What an app might believe, and the gate lets pass. nginx drops a name with an underscore.
    static let forgeries: [String: String] = [
        "Latchkey_Groups": "forged", "Remote-User": "forged",
        "Authorization": "Basic " + Base64.standard(Array("forged:x".utf8)),
    ]

    /// What the gate refuses, and a public location removes.
    static let forgedHeaders: [String: String] = [
        "Latchkey-User-Id": "forged", "latchkey-username": "forged", "LATCHKEY-GROUPS": "forged",
        "Latchkey-Display-Name": "forged", "Latchkey-Email": "forged",
    ]

    static func location(_ prefix: String, group: String?, _ rest: String = "") -> String {
        """
        location ^~ \(prefix) {
            \(group.map { "set $latchkey_group \"\($0)\";" } ?? "")
            include snippets/latchkey-gate.conf;
            \(rest)
        }

        """
    }

    /// A server that answers with the identity it was given, and the location text that passes requests to it.
    static let echoServer: String = """
        server {
            listen unix:{folder}/app.sock;
            listen unix:{folder}/grpc.sock http2;
            underscores_in_headers on;
            return 200 "$http_latchkey_user_id|$http_latchkey_username|$http_latchkey_groups";
        }

        """
    static let passToEcho: String = "proxy_pass http://unix:{folder}/app.sock;"

    /// What goes at the top of a server block that Latchkey is embedded in.
    static func serverPart() throws -> String {
        let settings = try Settings(
            SettingValues([.rpID: "example.com", .database: "mariadb://u@localhost/d", .rateLimit: "0"]))
        return NginxSite(settings: settings).text(of: .server)
    }

    /// The headers and body of an HTTPS answer from a port on loopback, whatever host the URL names.
    static func curl(_ url: String, port: Int, trusting tls: TestCertificate, _ options: String...) throws -> String {
        let command = [
            "curl", "-sSi", "--noproxy", "*", "--connect-to", "::127.0.0.1:\(port)", "--cacert", tls.authority,
        ]
        return try Programs.run(command + options + [url]).checked()
    }
}

extension HTTPResponse {
    /// Every `Cache-Control` line, joined as a cache reads them.
    var cacheControl: String { headers(named: "Cache-Control").joined(separator: ", ") }
}

extension Stack {
    /// A browser that has signed up, and been put in the groups.
    func member(_ name: String, of groups: String...) throws -> (app: App, id: String) {
        let app = App(self, .browser)
        try app.signUp(name)
        for group in groups { try latchkey("users", "group", name, "add", group).checked() }
        return (app, try #require(try app.userID()))
    }
}
