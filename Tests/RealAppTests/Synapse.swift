import Browser
import Foundation
import Harness
import LatchkeyWire
import Posix
import Testing

/// Unmodified Synapse with the manual's recipe, on loopback, and with no federation, key servers or statistics.
final class Synapse {
    let home: String
    private let site: AppSite
    private let port: Int
    private let process: ChildProcess

    init(on site: AppSite) throws {
        let (folder, port) = (site.folder.path, try freePort())
        self.site = site
        self.port = port
        home = "https://chat.example.test:\(port)/"
        let own = """
            server_name: chat.example.test
            public_baseurl: \(home)
            pid_file: \(folder)/synapse.pid
            listeners: [{port: \(port), bind_addresses: ["127.0.0.1"], type: http, tls: true, resources: [{names: [client]}]}]
            tls_certificate_path: \(site.certificate.certificate)
            tls_private_key_path: \(site.certificate.key)
            database: {name: sqlite3, args: {database: ":memory:"}}
            media_store_path: \(folder)/media
            signing_key: ed25519 a_test \(Base64.standard([UInt8](repeating: 7, count: 32)).dropLast())
            macaroon_secret_key: only for this test
            report_stats: false
            trusted_key_servers: []
            federation_domain_whitelist: []
            send_federation: false
            sso: {client_whitelist: ["\(home)"]}

            """
        let configuration = try site.folder.write("homeserver.yaml", own + site.follow(recipe: "Synapse", on: port)[0])
        let python = ProcessInfo.processInfo.environment["SYNAPSE_PYTHON"] ?? ""
        process = try site.start(
            [python, "-m", "synapse.app.homeserver", "--config-path", configuration], on: port,
            environment: ["SSL_CERT_FILE": site.certificate.authority, "no_proxy": "*"])
    }

    deinit { process.kill() }

    /// Signs the browser's person in as a Matrix client would, and gives that client's access token.
    func signIn() throws -> String {
        let back = PercentEncoding.encode(home + "_matrix/client/versions")
        try site.browser.open(home + "_matrix/client/v3/login/sso/redirect/oidc-latchkey?redirectUrl=" + back)
        let address = try site.browser.url()
        let token = try #require(address.firstMatch(of: /loginToken=([^&]+)/), "\(address)").1
        let body: JSON = ["type": "m.login.token", "token": String(token)]
        return try #require(try call("login", "--data", body.text)["access_token"]?.string)
    }

    /// The Matrix id, or the error's code.
    func whoIs(_ token: String) throws -> String? {
        let answer = try call("account/whoami", "--header", "Authorization: Bearer " + token)
        return (answer["user_id"] ?? answer["errcode"])?.string
    }

    private func call(_ path: String, _ options: String...) throws -> JSON {
        let curl = ["curl", "--silent", "--noproxy", "*", "--cacert", site.certificate.authority]
        let answer = try Programs.run(curl + options + ["https://localhost:\(port)/_matrix/client/v3/" + path])
        return try JSON(parsing: Array(answer.checked().utf8))
    }
}
