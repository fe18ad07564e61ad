import Harness
import LatchkeyWire
import PasskeyVerifier
import Settings
import SoftwareAuthenticator
import Testing

struct PHPDemoTests {
    @Test func theAppsPasskeysSignInAndItsTokensDoNot() throws {
        let (stack, source) = (try Stack([.listCredentials: "true"]), try DatabaseServer.shared().makeDatabase())
        let id = "E621E1F8-C36C-495A-93FC-0C247A3E6E5F"
        var passkey = stack.newPasskey(handle: id)
        (passkey.id, passkey.flags, passkey.signCount) = ([0xfb, 0xff, 0xfe, 1], [.userPresent, .userVerified], 3)
        try source.sql(
            """
            CREATE TABLE webauthn_credentials (userId varchar(255) UNIQUE NOT NULL,
                credentialId varchar(255) UNIQUE NOT NULL, displayName varchar(255) NOT NULL,
                signCount int NOT NULL DEFAULT 0, bearerToken varchar(255), publicKey text);
            CREATE TABLE passkeys_demo_users (userId varchar(255) UNIQUE NOT NULL, displayName varchar(255) NOT NULL,
                credo varchar(255) NOT NULL);
            INSERT INTO webauthn_credentials VALUES ('\(id)', '+//+AQ==', 'Old', 3, 'old-token', '\(passkey.pem)'),
                ('keyless', 'AA==', 'Broken', 0, NULL, NULL);
            INSERT INTO webauthn_credentials SELECT seq, TO_BASE64(seq), 'No profile', 0, NULL, '\(passkey.pem)'
                FROM seq_1_to_600;
            INSERT INTO passkeys_demo_users VALUES ('\(id)', 'Zoë', 'Be kind'), ('lost', 'Lost', '');
            """)
        #expect(try stack.latchkey("import", "--dry-run", "--php-demo", source.url).output.contains("would import 601"))
        #expect(try stack.count("user") == 0)

        let outcome = try stack.latchkey("import", "--php-demo", source.url)
        #expect(outcome.status == 1 && outcome.errors.contains(#"userId "keyless": passkeys[0].publicKey is missing"#))
        for news in ["Imported 601,", "no passkey: 1", "LIST_CREDENTIALS=true"] {
            #expect(outcome.output.contains(news))
        }
        #expect(try !stack.database.dump().contains("old-token"))

        let app = App(stack)
        #expect(try app.succeed("login")["allowedIDs"]?.array?.contains(.string("+//+AQ==")) == true)
        #expect(try app.signIn(with: passkey).code == "counter_regressed")
        passkey.signCount = 4
        try app.signIn(with: passkey)
        #expect(
            try app.succeed("readUser") == [
                "userId": id, "username": "", "displayName": "Zoë", "credo": "Be kind", "email": "",
            ])
        #expect(try stack.latchkey("import", "--php-demo", source.url).output.contains("skipped 601 identical"))
    }

    @Test func namesTheTableThatADatabaseLacks() throws {
        let stack = try Stack()
        let outcome = try stack.latchkey("import", "--php-demo", stack.database.url)
        #expect(outcome.status == 1 && outcome.errors.contains("webauthn_credentials"))
    }
}
