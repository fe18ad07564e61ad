import Foundation
import Harness
import LatchkeyWire
import SoftwareAuthenticator
import Testing

/// The package on Debian 13, installed, upgraded and removed with the manual's own commands.
@Suite(.serialized, .enabled(if: DebianMachine.system != nil, "scripts/test package runs these, as root"))
struct InstallTests {
    private static let doctor: String = "runuser -u latchkey -- latchkey doctor \(DebianMachine.origin)"

    private let machine: DebianMachine

    init() throws {
        machine = try DebianMachine()
        let package = try #require(ProcessInfo.processInfo.environment["TEST_PACKAGE"])
        try FileManager.default.copyItem(atPath: package, toPath: machine.shared.path + "/latchkey_NEW.deb")
    }

    @Test func installsAsTheManualSaysAndAdmitsOnlyTheInvited() throws {
        let passkey = try install()
        #expect(try machine.signIn(with: passkey) == "ada")
        #expect(try machine.call("createUser", ["username": "stranger"])["code"]?.string == "signup_closed")
        #expect(try machine.status(of: "/private/", signedIn: true) == 200)
        #expect(try machine.status(of: "/private/") == 401)
        let report = try machine.run(Self.doctor)
        #expect(!report.contains("warning"), "\(report)")
        #expect(try !machine.run("nginx -t 2>&1").contains("[warn]"))
        #expect(try machine.run("stat -c '%U %G %a' /etc/latchkey/*") == "root latchkey 640\nroot latchkey 640\n")
        #expect(Base64.decode(try machine.run("cat /etc/latchkey/secret").trimmed)?.count == 32)

        // Each mistake in who runs a command is answered with the command that works.
        let asRoot = try machine.attempt("latchkey users list").errors
        let asNobody = try machine.attempt("runuser -u nobody -- latchkey users list").errors
        for errors in [asRoot, asNobody] {
            #expect(errors.contains("sudo -u latchkey latchkey users list"), "\(errors)")
        }
        #expect(try machine.run("sudo -u latchkey latchkey users list").contains("ada"))
        let asPool = try machine.attempt("runuser -u latchkey -- latchkey nginx --install").errors
        #expect(asPool.contains("as root"), "\(asPool)")

        let role = try #require(
            try DocumentationPage("reference/schema.md").blocks("sh").first { $0.contains("--print-role") })
        try machine.run("useradd support\n" + role)
        #expect(
            try machine.run("sudo -u support mariadb latchkey -Ne 'SELECT username FROM admin_accounts'") == "ada\n")

        // The address is only bound. This machine does not have it, like a host that is still booting.
        try machine.run(
            """
            mkdir /etc/systemd/system/latchkey.socket.d
            printf '[Socket]\\nListenStream=\\nListenStream=10.0.0.12:9000\\n' >/etc/systemd/system/latchkey.socket.d/a.conf
            systemctl stop latchkey.service latchkey.socket
            systemctl daemon-reload
            systemctl start latchkey.socket
            """)
    }

    @Test func verifiesTheDatabasesCertificateBeforeLoggingIn() throws {
        let passkey = try install()
        try machine.run(
            """
            mariadb -e "CREATE USER pool@'%' IDENTIFIED BY 'password' REQUIRE SSL; GRANT ALL ON latchkey.* TO pool@'%'"
            """)
        let expectRefusal = { (host: String) throws in
            try machine.run("mariadb -e 'SET GLOBAL userstat = 1; FLUSH USER_STATISTICS'")
            let outcome = try machine.attempt(
                "LATCHKEY_DATABASE='mariadb://pool:password@\(host)/latchkey?tls=verify' latchkey users list")
            #expect(outcome.status == 1 && outcome.errors.contains("TLS"), "\(host): \(outcome.errors)")
            let logins = "SELECT COUNT(*) FROM information_schema.user_statistics WHERE user = 'pool'"
            #expect(try machine.run("mariadb -Ne \"\(logins)\"") == "0\n", "\(host)")
        }
        // MariaDB 11 makes itself a certificate that nobody has signed, for a name that is not the host's.
        for host in [DebianMachine.host, "127.0.0.1"] { try expectRefusal(host) }

        try machine.run(
            """
            install -o mysql -m 600 example.test.pem example.test.key /etc/mysql/
            printf '[mariadbd]\\nssl-cert=/etc/mysql/example.test.pem\\nssl-key=/etc/mysql/example.test.key\\n' \
            >/etc/mysql/mariadb.conf.d/90-tls.cnf
            systemctl restart mariadb
            echo 'LATCHKEY_DATABASE=mariadb://pool:password@example.test/latchkey?tls=verify' >>/etc/latchkey/latchkey.env
            """)
        try expectRefusal("other.test")
        try machine.run("systemctl restart latchkey")
        #expect(try machine.signIn(with: passkey) == "ada")
    }

    @Test func upgradesAReleasedInstallationInsideAnotherSite() throws {
        try FileManager.default.copyItem(
            atPath: PastRelease.first.debianPackage, toPath: machine.shared.path + "/old.deb")
        try machine.shared.write(
            "own.conf",
            """
            server {
                include snippets/latchkey-server.conf;
                listen 443 ssl;
                server_name example.test;
                ssl_certificate /etc/letsencrypt/live/example.test/fullchain.pem;
                ssl_certificate_key /etc/letsencrypt/live/example.test/privkey.pem;
                root /var/www/html;
                index index.nginx-debian.html;
                \(Gated.location("/private/", group: "*", "alias /var/www/html/;"))
            }
            """)
        let steps = try commands(under: "Install")
        try machine.run(
            """
            apt install ./old.deb
            sed -i 's/^LATCHKEY_RP_ID=.*/LATCHKEY_RP_ID=example.test/' /etc/latchkey/latchkey.env
            echo LATCHKEY_BASE_PATH=/auth/ >>/etc/latchkey/latchkey.env
            \(steps[2])
            latchkey nginx --part http >/etc/nginx/conf.d/latchkey.conf
            latchkey nginx --part server >/etc/nginx/snippets/latchkey-server.conf
            cp own.conf /etc/nginx/sites-enabled/
            systemctl enable --now latchkey
            systemctl restart nginx
            """)
        let passkey = try machine.signUp(["username": "ada"], base: "/auth/")

        // nginx can restart, and the site works, after every single step.
        for step in try #require(try commands(under: "Upgrade").first).split(separator: "\n") {
            if step.hasPrefix("latchkey nginx") { #expect(try machine.run(Self.doctor).contains("out of date")) }
            try machine.run("\(step)\nsystemctl reset-failed nginx\nsystemctl restart nginx")
            #expect(try machine.status(of: "/") == 200, "\(step)")
            #expect(try machine.status(of: "/private/", signedIn: true) == 200, "\(step)")
            #expect(try machine.status(of: "/private/") == 401, "\(step)")
        }
        #expect(try machine.signIn(with: passkey, base: "/auth/") == "ada")
        let report = try machine.run(Self.doctor)
        #expect(!report.contains("warning"), "\(report)")
        #expect(try !machine.run("cat /etc/latchkey/latchkey.env").contains("nginx >"))

        let kept = try machine.run("cat /etc/latchkey/secret /etc/latchkey/latchkey.env")
        try machine.run("dpkg --install latchkey_NEW.deb")
        #expect(try machine.run("cat /etc/latchkey/secret /etc/latchkey/latchkey.env") == kept)
    }

    @Test func leavesNginxAbleToStartAndTheGateClosedWhenRemoved() throws {
        let passkey = try install()
        try machine.shared.write(
            "other.conf",
            """
            server {
                listen 127.0.0.1:8080;
                root /var/www/html;
                index index.nginx-debian.html;
                \(Gated.location("/private/", group: "*", "alias /var/www/html/; add_header X-User $latchkey_user_id;"))
            }
            """)
        let restart = "systemctl reset-failed nginx; systemctl restart nginx"
        for command in ["apt remove -y latchkey", "apt purge -y latchkey"] {
            try machine.run("\(command)\n\(restart)")
            #expect(try machine.status(of: "/private/", signedIn: true) == 503, "\(command)")
        }
        #expect(try machine.run("ls /etc/nginx/snippets | grep latchkey") == "latchkey-gate.conf\n")
        #expect(try machine.attempt("ls -d /etc/latchkey /var/lib/latchkey").output == "")

        // The database was kept, and a new installation takes the stand-in's place without a question.
        let steps = try commands(under: "Install")
        try machine.run(["apt install ./latchkey_NEW.deb", steps[1], steps[3], restart].joined(separator: "\n"))
        #expect(try machine.signIn(with: passkey) == "ada")
        #expect(try machine.status(of: "/private/", signedIn: true) == 200)

        // The stand-in needs none of Latchkey's other files.
        try machine.run(
            "apt purge -y latchkey\nmv /etc/nginx/conf.d/latchkey.conf /root\ncp other.conf /etc/nginx/conf.d\n"
                + restart)
        let statuses = "for path in / /private/; do curl -so /dev/null -w '%{http_code} ' 127.0.0.1:8080$path; done"
        #expect(try machine.run(statuses) == "200 503 ")

        try machine.run("rm /etc/nginx/conf.d/other.conf /etc/nginx/latchkey.d/private.conf")
        try machine.run(try #require(try commands(under: "Remove").first))
        #expect(try !machine.run("mariadb -e 'SHOW DATABASES'; cat /etc/passwd").contains("latchkey"))
    }

    /// The blocks of commands in one section of the deployment page.
    private func commands(under heading: String) throws -> [String] {
        let sections = try [DocumentationPage("guides/install.md"), DocumentationPage("guides/upgrade.md")]
            .flatMap { $0.text.split(separator: "\n## ") }
        let section = try #require(sections.first { $0.hasPrefix(heading + "\n") })
        return section.matches(of: /(?s)```sh\n(.*?)```/).map {
            String($0.1.replacing("example.com", with: DebianMachine.host))
        }
    }

    /// Follows the manual, but for certbot, adds a gated location, and accepts the invitation.
    private func install() throws -> Passkey {
        let steps = try commands(under: "Install").dropFirst()
        try machine.shared.write("private.conf", Gated.location("/private/", group: "*"))
        try machine.run(
            """
            apt install ./latchkey_NEW.deb
            cp private.conf /etc/nginx/latchkey.d/
            mkdir /var/www/latchkey/private
            echo 'Behind the gate' >/var/www/latchkey/private/index.html
            """)
        for step in steps.dropLast() { try machine.run(step) }
        // A reload returns before nginx has opened the new port.
        try machine.run("curl -s --retry 30 --retry-delay 1 --retry-connrefused \(DebianMachine.origin)")
        return try machine.signUp(["grant": try machine.attempt(try #require(steps.last)).printedGrant()])
    }
}
