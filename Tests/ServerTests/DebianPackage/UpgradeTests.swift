import Foundation
import Harness
import LatchkeyWire
import Posix
import SoftwareAuthenticator
import Testing

extension OnDebian {
    /// The last release, installed as its manual said, with a gated location on Latchkey's host.
    struct UpgradeTests {
        private static let privatePage: String = DebianMachine.origin + "/private/"
        private static let servingVersion: String = "/proc/$(systemctl show --value -p MainPID latchkey)/exe --version"
        private static let oldVersion: String = "latchkey 1.1.0\n"

        private func lastRelease(on release: DebianMachine.Release, settings: String = "") throws -> DebianMachine {
            let machine = try DebianMachine(release)
            try FileManager.default.copyItem(
                atPath: PastRelease.last.debianPackage, toPath: machine.shared.path + "/old.deb")
            try machine.shared.write(
                "private.conf",
                "location ^~ /private/ { set $latchkey_group '*'; include snippets/latchkey-gate.conf; }")
            let host = DebianMachine.host
            try machine.run(
                """
                apt install ./old.deb
                install -Dm 644 \(host).pem /etc/letsencrypt/live/\(host)/fullchain.pem
                install -Dm 600 \(host).key /etc/letsencrypt/live/\(host)/privkey.pem
                printf 'LATCHKEY_RP_ID=\(host)\\n\(settings)\\n' >>/etc/latchkey/latchkey.env
                mariadb -e 'CREATE DATABASE latchkey; CREATE USER latchkey@localhost IDENTIFIED VIA unix_socket;
                    GRANT SELECT, INSERT, UPDATE, DELETE, CREATE TEMPORARY TABLES ON latchkey.* TO latchkey@localhost'
                LATCHKEY_DATABASE='mariadb://root@localhost/latchkey?socket=/run/mysqld/mysqld.sock' latchkey migrate
                cp private.conf /etc/nginx/latchkey.d/
                install -Dm 644 /etc/hostname /var/www/latchkey/private/index.html
                systemctl enable --now latchkey
                latchkey nginx --install
                systemctl restart nginx
                """)
            return machine
        }

        private func expectService(to ada: CurlVisitor, with passkey: Passkey, on machine: DebianMachine) throws {
            #expect(try ada.status(of: Self.privatePage) == 200)
            let visitor = machine.visitor()
            #expect(try visitor.status(of: Self.privatePage) == 401)
            #expect(try visitor.signIn(with: passkey) == "ada")
        }

        @Test(arguments: DebianMachine.Release.allCases)
        func takesOneCommandAndLeavesNginxAbleToStartWhenRemoved(on release: DebianMachine.Release) throws {
            let machine = try lastRelease(on: release)
            let ada = machine.visitor()
            let passkey = try ada.signUp(["username": "ada"])
            let secret = try machine.run("cat /etc/latchkey/secret /etc/latchkey/latchkey.env")
            try machine.run(
                """
                useradd support
                latchkey migrate --print-role | mariadb latchkey
                mariadb -e 'CREATE USER support@localhost IDENTIFIED VIA unix_socket;
                    GRANT latchkey_reader TO support@localhost; SET DEFAULT ROLE latchkey_reader FOR support@localhost'
                """)

            let outcome = try machine.attempt(
                try #require(try DebianMachine.commands(in: "upgrade", under: "Upgrade").first))
            #expect(try outcome.checked().contains("is serving"), "\(outcome)")
            #expect(try machine.run(Self.servingVersion) == machine.run("latchkey --version"))
            try machine.restartServices()
            try expectService(to: ada, with: passkey, on: machine)
            let report = try machine.run("latchkey doctor \(DebianMachine.origin)")
            #expect(!report.contains("warning"), "\(report)")
            #expect(try machine.run("cat /etc/latchkey/secret /etc/latchkey/latchkey.env") == secret)
            #expect(
                try machine.run("sudo -u support mariadb latchkey -Ne 'SELECT COUNT(*) FROM admin_held_secrets'")
                    == "0\n")

            for command in ["apt remove -y latchkey", "apt purge -y latchkey"] {
                try machine.run(command + "\nsystemctl reset-failed; systemctl restart nginx")
                #expect(try ada.status(of: Self.privatePage) == 503, "\(command)")
            }
            #expect(try machine.attempt("ls -d /etc/latchkey /var/lib/latchkey").output == "")
            try machine.run(try #require(try DebianMachine.commands(in: "upgrade", under: "Remove").first))
            #expect(try !machine.run("mariadb -e 'SHOW DATABASES'; cat /etc/passwd; nginx -T").contains("latchkey"))
        }

        @Test func finishesAMigrationThatWasCutShortAtTheNextStart() throws {
            let machine = try lastRelease(on: .trixie)
            let ada = machine.visitor()
            let passkey = try ada.signUp(["username": "ada"])
            let cut = "CREATE TRIGGER cut BEFORE INSERT ON schemaversion FOR EACH ROW SIGNAL SQLSTATE '45000'"
            try machine.run(#"mariadb latchkey -e "\#(cut)""#)
            let outcome = try machine.attempt("apt install ./latchkey_NEW.deb")
            let printed = outcome.output + outcome.errors
            #expect(printed.contains("PART OF THE WAY") && !printed.contains("stays in service"), "\(printed)")

            try machine.run("mariadb latchkey -e 'DROP TRIGGER cut'")
            try machine.restartServices()
            try machine.run("systemctl start latchkey; test ! -e /var/lib/latchkey/previous")
            #expect(try machine.run(Self.servingVersion) == machine.run("latchkey --version"))
            try expectService(to: ada, with: passkey, on: machine)
        }

        @Test func leavesTheOldReleaseServingUntilTheOperatorHasActed() throws {
            let machine = try lastRelease(
                on: .trixie, settings: "LATCHKEY_COOKIE_DOMAIN=example.test\\nLATCHKEY_ADMIN_GROUP=admin")
            let ada = machine.visitor()
            let passkey = try ada.signUp(["username": "ada"])
            let steps = [
                ("apt install ./latchkey_NEW.deb", "LATCHKEY_COOKIE_DOMAIN"),
                ("sed -i /COOKIE_DOMAIN/d /etc/latchkey/latchkey.env; dpkg --install latchkey_NEW.deb", "private"),
            ]
            for (command, obstacle) in steps {
                let outcome = try machine.attempt(command)
                let printed = outcome.output + outcome.errors
                #expect(
                    outcome.status == 0 && printed.contains("latchkey upgrade") && printed.contains(obstacle),
                    "\(printed)")
                #expect(try machine.attempt("latchkey migrate").errors.contains(obstacle))
                try machine.restartServices()
                try expectService(to: ada, with: passkey, on: machine)
                #expect(try machine.run(Self.servingVersion) == Self.oldVersion)
                let oldCommand = try #require(printed.firstMatch(of: /runuser [^\r\n]+/)).0
                #expect(try machine.run(String(oldCommand.replacing("COMMAND", with: "users list"))).contains("ada"))
            }

            try machine.run("sed -i /ADMIN_GROUP/d /etc/latchkey/latchkey.env; latchkey upgrade")
            try machine.restartServices()
            #expect(try machine.run(Self.servingVersion) == machine.run("latchkey --version"))
            #expect(try ada.signIn(with: passkey) == "ada")
            try expectService(to: ada, with: passkey, on: machine)
        }
    }
}
