import Foundation
import Harness
import LatchkeyWire
import Posix
import SoftwareAuthenticator
import Testing

extension OnDebian {
    /// `latchkey setup`, with the guides' own commands.
    struct SetupTests {
        private static let setup: String = "latchkey setup \(DebianMachine.origin)"
        private static let withCertificate: String =
            "\(setup) --certificate \(DebianMachine.host).pem --key \(DebianMachine.host).key"
        private static let files: String =
            "find /etc/nginx /etc/latchkey -type f -exec md5sum {} + | sort"

        @Test(arguments: DebianMachine.Release.allCases)
        func takesTwoCommandsToAnAdministratorAndTwoMoreToAGatedApp(on release: DebianMachine.Release) throws {
            let machine = try DebianMachine(release)
            try machine.startPebble()
            let steps = try DebianMachine.commands(in: "install", under: "Set up")
            let outcome = try machine.attempt(try #require(steps.first))
            #expect(!outcome.errors.contains("warning"), "\(outcome.errors)")
            let printed = try outcome.checked()

            let state = Self.files + "; systemctl show -p MainPID latchkey; ls /etc/letsencrypt/archive/*"
            let before = try machine.run(state)
            #expect(try machine.run(Self.setup) == "")
            #expect(try machine.run(state) == before)
            let (ada, stranger) = (machine.visitor(), machine.visitor())
            let passkey = try ada.accept(invitationIn: printed)
            #expect(try ada.administers())
            #expect(try stranger.call("createUser", ["username": "eve"])["code"]?.string == "signup_closed")
            #expect(try machine.run("stat -c '%U %G %a' /etc/latchkey/*") == "root latchkey 640\nroot latchkey 640\n")
            #expect(try machine.attempt("runuser -u nobody -- latchkey users list").errors.contains("as root"))

            try machine.shared.write(
                "wiki.conf", "server { listen 127.0.0.1:3000; return 200 'Hi $http_latchkey_username'; }")
            try machine.run("cp wiki.conf /etc/nginx/sites-enabled/")
            try machine.run(try #require(try DebianMachine.commands(in: "install", under: "Gate an app").first))
            let wiki = "https://wiki.example.test/"
            #expect(waitUntil(seconds: 30) { (try? ada.open(wiki)) == "Hi ada 200" })
            #expect(try stranger.status(of: wiki) == 401)
            try machine.run("certbot renew --force-renewal --no-random-sleep-on-renew")

            // With the pool's own account, which may only read and write rows.
            try machine.run("latchkey backup /root/backup.sql; latchkey restore /root/backup.sql --yes")
            #expect(try ada.status(of: wiki) == 401)
            try machine.restartServices()
            #expect(try ada.signIn(with: passkey) == "ada" && ada.open(wiki) == "Hi ada 200")
            let report = try machine.run("latchkey doctor \(DebianMachine.origin); nginx -t 2>&1")
            #expect(!report.contains("warn"), "\(report)")
        }

        @Test func stopsWithTheCauseAndLeavesNginxServing() throws {
            let machine = try DebianMachine()
            try machine.run("apt install ./latchkey_NEW.deb")
            func expectStop(_ command: String, saying cause: String) throws {
                let before = try machine.run(Self.files)
                let outcome = try machine.attempt(command)
                #expect(outcome.status != 0 && outcome.errors.contains(cause), "\(command): \(outcome.errors)")
                #expect(try machine.run(Self.files) == before, "\(command)")
                #expect(try machine.visitor().open("http://other.test/").contains("Welcome to nginx"), "\(command)")
            }
            try expectStop("latchkey setup http://login.example.test", saying: "Use https://")
            try expectStop("latchkey setup https://login.example.test/auth/", saying: "no path")
            try expectStop("latchkey setup https://lgoin.example.test", saying: "DNS has no address")
            try expectStop(Self.setup + " --rp-id other.test", saying: "would refuse the RP ID")

            try machine.run("systemd-run --unit squatter -p Type=exec python3 -m http.server -b 127.0.0.1 443")
            try machine.run("curl -s --retry 30 --retry-delay 1 --retry-connrefused http://localhost:443")
            try expectStop(Self.setup, saying: "Port 443 is taken by python3")
            try machine.run("systemctl stop squatter")

            let site = "/etc/nginx/sites-enabled/shop"
            try machine.run("echo 'server { listen 80; server_name \(DebianMachine.host); }' >\(site)")
            try expectStop(Self.setup, saying: "already has a site for \(DebianMachine.host)")
            try machine.run("rm \(site)")
            #expect(try !machine.run("mariadb -e 'SHOW DATABASES'").contains("latchkey"))

            // As if a firewall kept the authority from port 80.
            try machine.startPebble(checkingPort: 81)
            try expectStop(Self.setup, saying: "let the internet reach its port 80")
            try expectStop(Self.setup + " --certificate pebble.json --key pebble.json", saying: "nginx -t failed")

            try machine.startPebble()
            try machine.run(Self.setup + " --public --rp-id example.test")
            #expect(try machine.visitor().signUp(["username": "eve"]).rpID == "example.test")
            try expectStop("latchkey setup https://wiki.example.test", saying: "is set up for \(DebianMachine.origin)")
        }

        @Test func servesBehindAProxyWithAnNginxThatRunsAsAnotherUser() throws {
            let machine = try DebianMachine(.bookworm)
            try machine.shared.write(
                "proxy.conf",
                """
                server {
                    listen 443 ssl;
                    ssl_certificate /shared/\(DebianMachine.host).pem;
                    ssl_certificate_key /shared/\(DebianMachine.host).key;
                    location / { proxy_pass http://127.0.0.1:8081; proxy_set_header Host $host; }
                }
                """)
            let printed = try machine.run(
                """
                useradd --system nginx
                sed -i 's/^user .*/user nginx;/' /etc/nginx/nginx.conf
                cp proxy.conf /etc/nginx/sites-enabled/
                systemctl restart nginx
                apt install ./latchkey_NEW.deb
                \(Self.setup) --behind-proxy 127.0.0.1 --listen 127.0.0.1:8081
                \(Self.setup)
                curl -s --retry 30 --retry-delay 1 --retry-connrefused http://localhost:8081
                """)
            let ada = machine.visitor()
            try ada.accept(invitationIn: printed)
            #expect(try ada.administers())
            #expect(try machine.run("latchkey doctor \(DebianMachine.origin)").contains("admit nginx's user nginx"))
        }

        @Test func verifiesTheDatabasesCertificateBeforeLoggingIn() throws {
            let machine = try DebianMachine()
            let printed = try machine.run("apt install ./latchkey_NEW.deb\n" + Self.withCertificate)
            let passkey = try machine.visitor().accept(invitationIn: printed)
            try machine.run(
                """
                mariadb -e "CREATE USER pool@'%' IDENTIFIED BY 'password'; GRANT ALL ON latchkey.* TO pool@'%'"
                """)
            let list = { (place: String) in "LATCHKEY_DATABASE='mariadb://pool:password@\(place)' latchkey users list" }
            let expectRefusal = { (place: String) throws in
                try machine.run("mariadb -e 'SET GLOBAL userstat = 1; FLUSH USER_STATISTICS'")
                let outcome = try machine.attempt(list(place))
                #expect(outcome.status == 1 && outcome.errors.contains("tls_ca"), "\(place): \(outcome.errors)")
                let logins = "SELECT COUNT(*) FROM information_schema.user_statistics WHERE user = 'pool'"
                #expect(try machine.run("mariadb -Ne \"\(logins)\"") == "0\n", "\(place)")
            }
            // MariaDB 11 makes itself a certificate that nobody has signed, for a name that is not the host's.
            for place in ["other.test/latchkey", "127.0.0.1/latchkey?tls=verify"] { try expectRefusal(place) }
            #expect(try machine.run(list("other.test/latchkey?tls=off")).contains("ada"))

            let host = DebianMachine.host
            try machine.run(
                """
                install -o mysql -m 600 \(host).pem \(host).key /etc/mysql/
                printf '[mariadbd]\\nssl-cert=/etc/mysql/\(host).pem\\nssl-key=/etc/mysql/\(host).key\\n' \
                >/etc/mysql/mariadb.conf.d/90-tls.cnf
                systemctl restart mariadb
                mariadb -e "ALTER USER pool@'%' REQUIRE SSL"
                echo 'LATCHKEY_DATABASE=mariadb://pool:password@\(host)/latchkey' >>/etc/latchkey/latchkey.env
                """)
            try expectRefusal("other.test/latchkey")
            try machine.run("systemctl restart latchkey; latchkey backup /root/backup.sql")
            #expect(try machine.visitor().signIn(with: passkey) == "ada")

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
    }
}
