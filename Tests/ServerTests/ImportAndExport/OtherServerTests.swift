import Harness
import LatchkeyWire
import SoftwareAuthenticator
import Testing

/// The samples are written from each project's source code. None came from a running server.
struct OtherServerTests {
    private static let uuid = "a9ae6bc8-d829-43de-b672-f50230833877"

    let stack: Stack

    init() throws { stack = try Stack() }

    @Test func hankosPasskeysSignInAndItsSecondFactorsDoNot() throws {
        var (own, secondFactor) = (stack.newPasskey(), stack.newPasskey())
        let moved = stack.newPasskey(handle: "from-a-third-server")
        own.userHandle = Hex.decode(Self.uuid.replacing("-", with: ""))
        secondFactor.userHandle = own.userHandle
        func credential(_ key: Passkey, mfaOnly: Bool = false, handle: String? = nil) -> JSON {
            [
                "id": key.base64URLID, "public_key": Base64.url(key.cose), "attestation_type": "none",
                "aaguid": "00000000-0000-0000-0000-000000000000", "created_at": "2024-08-17T12:05:15.651387237Z",
                "last_used_at": "0001-01-01T00:00:00Z", "transports": ["internal"], "backup_eligible": true,
                "backup_state": true, "mfa_only": mfaOnly, "user_handle": handle,
            ]
        }
        let emails: [JSON] = [
            ["address": "old@example.test", "is_primary": false, "is_verified": true],
            ["address": "ada@example.test", "is_primary": true, "is_verified": false],
        ]
        let fromAdminAPI: JSON = [
            "id": Self.uuid, "emails": emails, "username": ["id": "x", "username": "ada"] as JSON,
            "webauthn_credentials": [credential(own), credential(secondFactor, mfaOnly: true)],
        ]
        let fromImportFile: JSON = [
            "user_id": "2f0649cf-c71e-48a5-92c3-210addb80281", "username": "bob",
            "webauthn_credentials": [credential(moved, handle: "from-a-third-server")],
        ]
        let fromExportCommand: JSON = [
            "user_id": "0b0e49cf-c71e-48a5-92c3-210addb80281",
            "emails": [["address": "cy@example.test", "is_primary": true, "is_verified": true] as JSON],
        ]
        let file = [fromAdminAPI, fromImportFile, fromExportCommand].json.text
        let outcome = try stack.latchkey("import", "--from", "hanko", "-", input: file)
        try outcome.checked()
        #expect(outcome.errors.contains("only a second factor") && outcome.errors.contains("leaves passkeys out"))
        let handle = try stack.value("SELECT imported_handle FROM user WHERE username = 'ada'")
        #expect(handle.flatMap(Base64.decode) == own.userHandle)
        #expect(try stack.entry(with: own, username: "ada") == Self.uuid)
        #expect(try stack.entry(with: moved) == fromImportFile["user_id"]?.string)
        #expect(try stack.entry(with: secondFactor) == "unknown_credential")
        #expect(
            try stack.sql("SELECT username, email, email_verified FROM admin_people ORDER BY username") == [
                ["ada", "ada@example.test", "0"], ["bob", "NULL", "0"], ["cy@example.test", "cy@example.test", "1"],
            ])
    }

    @Test func pocketIDsPasskeysSignInWithTheirGroups() throws {
        let (key, disabled) = (stack.newPasskey(handle: Self.uuid), stack.newPasskey(handle: "second"))
        func credential(_ key: Passkey, of user: String) -> JSON {
            [
                "id": "row", "user_id": user, "name": "Phone", "credential_id": Base64.standard(key.id),
                "public_key": Base64.standard(key.cose), "transport": Base64.standard(Array(#"["internal"]"#.utf8)),
                "backup_eligible": true, "backup_state": true, "created_at": "2025-11-25T12:39:02Z",
            ]
        }
        let tables: JSON = [
            "audit_logs": (0..<3000).map {
                ["id": $0, "data": String(repeating: "x", count: 400), "users": [1]] as JSON
            },
            "oidc_clients": [["id": "c1", "name": "Grafana"] as JSON],
            "user_groups": [["id": "g1", "name": "developers"], ["id": "g2", "name": "two, words"]] as [JSON],
            "user_groups_users": ["g1", "g2"].map { ["user_group_id": $0, "user_id": Self.uuid] as JSON },
            "users": [
                [
                    "id": Self.uuid, "username": "ada", "display_name": "", "first_name": "Ada", "last_name": "L",
                    "email": "ada@example.test", "email_verified": true, "is_admin": true, "disabled": false,
                ], ["id": "second", "username": "bob", "email": JSON.null, "disabled": true],
            ] as [JSON],
            "webauthn_credentials": [credential(key, of: Self.uuid), credential(disabled, of: "second")],
        ]
        let file: JSON = [
            "provider": "sqlite", "version": 20_260_814_120_000, "tables": tables, "tableOrder": ["users"],
        ]
        let outcome = try stack.latchkey(
            "import", "--from", "pocket-id", "-", input: file.text + "\n",
            environment: ["LATCHKEY_ADMIN_GROUP": "developers"])
        try outcome.checked()
        #expect(outcome.errors.contains("OpenID clients are left behind: Grafana"))
        #expect(outcome.errors.contains("two, words") && outcome.errors.contains("flag is left behind"))
        #expect(outcome.errors.contains("The account \(Self.uuid) gets the role admin"))
        #expect(try stack.entry(with: key) == Self.uuid && stack.entry(with: disabled) == "account_disabled")
        #expect(
            try stack.sql("SELECT display_name, group_names, email_verified FROM admin_people WHERE username = 'ada'")
                == [["Ada L", "developers", "1"]])
        #expect(try stack.sql("SELECT DISTINCT name, transports FROM usercredential") == [["Phone", #"["internal"]"#]])
    }

    @Test func theDocumentedQueryMovesBetterAuthsPasskeys() throws {
        let key = stack.newPasskey(handle: "a random handle, never stored")
        let source = try DatabaseServer.shared().makeDatabase()
        try source.sql(
            """
            CREATE TABLE user (id varchar(36) PRIMARY KEY, name text, email varchar(255), emailVerified boolean,
                createdAt timestamp(3));
            CREATE TABLE passkey (id varchar(36) PRIMARY KEY, name text, publicKey text, userId varchar(36),
                credentialID text, counter int, deviceType text, backedUp boolean, transports text,
                createdAt timestamp(3) NULL, aaguid text);
            INSERT INTO user VALUES ('u1', 'Zoë "Z"', 'z@example.test', TRUE, NOW()), ('u2', 'No passkey', NULL, 0, NOW());
            INSERT INTO passkey VALUES ('p1', NULL, '\(Base64.standard(key.cose))', 'u1', '\(key.base64URLID)', 0,
                'multiDevice', TRUE, 'hybrid,internal', NULL, NULL);
            """)
        let query = try #require(try DocumentationPage("guides/move-in.md").blocks("sql").first)
        try stack.importLines(try source.sql(query).map { $0[0] }).checked()
        #expect(try App(stack).signIn(with: key).status == 200)
        #expect(try stack.sql("SELECT external_id, display_name FROM admin_people") == [["u1", #"Zoë "Z""#]])
        #expect(try stack.value("SELECT transports FROM usercredential") == #"["hybrid","internal"]"#)
    }
}
