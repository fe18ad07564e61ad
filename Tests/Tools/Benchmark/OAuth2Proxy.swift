import Harness
import Posix

/// The gate's peer. It only decrypts a cookie, so it needs no database, and cannot revoke.
struct OAuth2Proxy: Sendable {
    static let host: String = "proxy.localhost"

    private let process: ChildProcess

    /// It signs people in through the site's own OpenID provider.
    init(in folder: TemporaryFolder, port: Int) throws {
        let callback = "http://\(Self.host):\(port)/oauth2/callback"
        let app = try RegisteredApp.add("oauth2-proxy", ["--redirect-uri", callback], in: folder)
        let options = [
            "--http-address=unix://\(folder.path)/proxy.sock", "--reverse-proxy", "--upstream=static://202",
            "--provider=oidc", "--oidc-issuer-url=http://localhost:\(port)", "--redirect-url=\(callback)",
            "--client-id=\(app.id)", "--client-secret=\(app.secret)", "--code-challenge-method=S256",
            "--oidc-email-claim=sub", "--email-domain=*", "--set-xauthrequest",
            "--cookie-secret=\(String(repeating: "k", count: 32))", "--cookie-secure=false", "--session-cookie-minimal",
            "--request-logging=false", "--auth-logging=false", "--standard-logging=false",
        ]
        process = try ChildProcess(
            [Programs.checkout + "/.build/oauth2-proxy/bin/oauth2-proxy"] + options, output: folder.path + "/proxy.log")
        guard waitUntil(seconds: 20, { Files.exists(folder.path + "/proxy.sock") }) else {
            throw HarnessError("oauth2-proxy did not start: \(folder.read("proxy.log"))")
        }
    }

    var pid: Int32 { process.pid }

    /// What its manual gives for nginx, with kept connections.
    static func nginx(in folder: TemporaryFolder, port: Int) -> String {
        """
        upstream oauth2_proxy { server unix:\(folder.path)/proxy.sock; keepalive 256; }
        server {
            listen 127.0.0.1:\(port);
            server_name \(host);
            root \(folder.path)/www;
            proxy_http_version 1.1;
            location /oauth2/ {
                proxy_pass http://oauth2_proxy;
                proxy_set_header Host $http_host;
                proxy_set_header X-Auth-Request-Redirect \(GatedFile.path);
            }
            location = /oauth2/auth {
                proxy_pass http://oauth2_proxy;
                proxy_pass_request_body off;
                proxy_set_header Connection "";
                proxy_set_header Content-Length "";
                proxy_set_header Host $host;
                proxy_set_header X-Real-IP $remote_addr;
                proxy_set_header X-Forwarded-Uri $request_uri;
            }
            location / {
                auth_request /oauth2/auth;
                auth_request_set $proxy_user $upstream_http_x_auth_request_user;
                auth_request_set $proxy_email $upstream_http_x_auth_request_email;
                error_page 401 = /oauth2/start;
            }
        }
        """
    }
}
