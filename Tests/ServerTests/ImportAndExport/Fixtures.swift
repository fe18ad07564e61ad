import Harness
import LatchkeyWire
import Settings
import SoftwareAuthenticator

extension Passkey {
    /// An account with this passkey alone. `account` and `passkey` are members to add or replace.
    func importLine(_ account: JSON, passkey: JSON = [:]) -> String {
        var entry: JSON = ["id": base64URLID, "publicKey": Base64.url(cose)]
        for member in passkey.members ?? [] { entry[member.name] = member.value }
        var line: JSON = ["version": 1, "passkeys": [entry]]
        for member in account.members ?? [] { line[member.name] = member.value }
        return line.text
    }
}

extension Stack {
    func newPasskey(handle: String? = nil) -> Passkey {
        Passkey(rpID: settings.rpID, origin: origin, userHandle: handle.map { Array($0.utf8) })
    }

    func importLines(_ lines: [String], dryRun: Bool = false) throws -> Outcome {
        let input = lines.joined(separator: "\n")
        return try dryRun ? latchkey("import", "--dry-run", "-", input: input) : latchkey("import", "-", input: input)
    }

    func exportedLines() throws -> [String] {
        try latchkey("export").checked().split(separator: "\n").map(String.init)
    }

    /// The id of the account that a new client gets into with this passkey, or the code of the refusal.
    func entry(with passkey: Passkey, username: String? = nil) throws -> String? {
        let answer = try App(self).signIn(with: passkey, username: username)
        return answer.code ?? answer.json["userId"]?.string
    }
}

/// A database as a server from before Latchkey leaves it.
struct OriginalDatabase {
    let database: Database

    init() throws {
        database = try DatabaseServer.shared().makeDatabase()
        let options = "ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci"
        let owner = "user_id varchar(36) NOT NULL REFERENCES user (id)"
        try database.sql(
            """
            CREATE TABLE user (id varchar(36) PRIMARY KEY, username varchar(100), creation_date datetime) \(options);
            CREATE TABLE userchallenge (\(owner), challenge text) \(options);
            CREATE TABLE userauthchallenge (\(owner), challenge text NOT NULL) \(options);
            CREATE TABLE usercredential (\(owner), credential_id varchar(100), public_key text NOT NULL) \(options);
            """)
    }

    /// With the challenges that such a server never clears.
    func add(_ id: String, named name: String, _ passkey: Passkey?, trailing: [UInt8] = []) throws {
        let credential = passkey.map {
            "INSERT INTO usercredential VALUES ('\(id)', '\(Base64.standard($0.id))', '\(Base64.url($0.cose + trailing))')"
        }
        try database.sql(
            """
            INSERT INTO user VALUES ('\(id)', '\(name)', '2023-05-06 07:08:09');
            INSERT INTO userchallenge VALUES ('\(id)', 'stale');
            INSERT INTO userauthchallenge VALUES ('\(id)', 'stale');
            \(credential ?? "")
            """)
    }

    func migrate(_ options: String..., as user: String? = nil) throws -> Outcome {
        let url = user.map { database.url.replacing(/\/\/[^@]*@/, with: "//\($0)@") } ?? database.url
        return try Programs.run(
            [Programs.latchkey, "migrate", "--config", "/dev/null"] + options,
            environment: ["LATCHKEY_RP_ID": "localhost", "LATCHKEY_DATABASE": url])
    }
}
