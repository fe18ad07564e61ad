import Harness
import LatchkeyWire
import Settings
import SoftwareAuthenticator
import Testing

struct ImportFormatTests {
    let stack: Stack

    init() throws { stack = try Stack() }

    @Test func readsSPKIAndAsksHowIDsThatLookLikeHexadecimalAreSpelled() throws {
        var keys = (0..<3).map { _ in stack.newPasskey() }
        keys[1].id = Array(0xa0..<0xb0)
        let spellings = [
            Hex.encode(keys[0].id), "A0A1A2A3-A4A5-A6A7-A8A9-AAABACADAEAF", "\\x" + Hex.encode(keys[2].id),
        ]
        let lines = zip(keys, spellings).enumerated().map { index, pair in
            let spki = pair.0.pem.split(separator: "\n").filter { !$0.hasPrefix("-") }.joined()
            return pair.0.importLine(["id": index], passkey: ["id": pair.1, "publicKey": spki])
        }
        let unsure = try stack.importLines(lines)
        #expect(unsure.output.contains("refused 3.") && unsure.errors.contains("--credential-ids hex"))
        try stack.latchkey("import", "--credential-ids", "hex", "-", input: lines.joined(separator: "\n")).checked()
        #expect(try keys.map { try stack.entry(with: $0) } == ["0", "1", "2"])
        let uuidAsHandle = stack.newPasskey().importLine(["id": "x", "userHandle": spellings[1]])
        #expect(try stack.importLines([uuidAsHandle]).errors.contains("userHandle looks like"))
    }

    @Test func anExportIsNeverSecondGuessed() throws {
        let key = try App(stack).signUp { $0.id = Base64.decode(String(repeating: "ab12", count: 8)) ?? [] }
        let lines = try stack.exportedLines()
        try stack.sql("DELETE FROM user")
        try stack.importLines(lines).checked()
        #expect(try App(stack).signIn(with: key).status == 200)
    }

    @Test func readsArraysAndIndentedObjects() throws {
        let names = (0..<900).map { #"\"]}, [{\\ \#($0)"# }
        let compact = names.enumerated().map { #"{"version": 1, "id": \#($0), "username": "\#($1)", "passkeys": []}"# }
        let indented = compact.map { $0.replacing(#", ""#, with: ",\r\n    \"").replacing(#"{""#, with: "{\r\n    \"") }
        let files = [
            "[" + compact.joined(separator: ",") + "]",
            "\u{feff}[\r\n" + indented.joined(separator: ",\r\n") + "\r\n]\r\n",
            indented.joined(separator: "\n"), compact.map { "[\($0)]" }.joined(separator: "\n"),
        ]
        for text in files {
            try stack.sql("DELETE FROM user")
            #expect(try stack.importLines([text]).checked().contains("Imported 900,"))
            #expect(try stack.value("SELECT username FROM user WHERE id = '7'") == #""]}, [{\ 7"#)
        }
        try stack.sql("DELETE FROM user")
        let damaged = try stack.importLines(["[\(compact[0]), 7, \(compact[1]), \(compact[2].dropLast(3))"])
        #expect(damaged.status == 1 && damaged.output.contains("Imported 2, skipped 0 identical, refused 1."))
        #expect(damaged.errors.contains("entry 2:") && damaged.errors.contains("cut short"))
    }

    @Test func anyOtherFormatGetsOneMessage() throws {
        let files = [
            "YAML": "# users\n- id: 1\n  passkeys: []\n- id: 2\n", "CSV": "id;name\r\n1;ada\r\n2;bob\r\n",
            "archive": "PK\u{3}\u{4}\n\n\u{8}a\nb\n", "SQL": "-- dump\nINSERT INTO user VALUES (1);\n",
            "--from hanko": #"[{"user_id":"a","emails":[]},{"user_id":"b","emails":[]}]"#,
            "--from pocket-id": #"{"provider":"sqlite","version":20260814120000,"tables":{}}"#,
        ]
        for (name, text) in files {
            let outcome = try stack.importLines([text])
            #expect(outcome.status == 1 && outcome.errors.contains(name), "\(outcome.errors)")
            #expect(outcome.errors.split(separator: "\n").count == 1)
        }
    }

    @Test func anEmailIsVerifiedOnlyIfTheFileOrTheOperatorSaysSo() throws {
        func line(_ id: String, _ flag: Bool?) -> String {
            var account: JSON = ["id": id, "email": id + "@example.test"]
            if let flag { account["emailVerified"] = flag.json }
            return stack.newPasskey().importLine(account)
        }
        try stack.importLines([line("a", nil), line("b", true)]).checked()
        let lines = [line("c", nil), line("d", false)].joined(separator: "\n")
        try stack.latchkey("import", "--emails-verified", "-", input: lines).checked()
        #expect(try stack.sql("SELECT id FROM user WHERE account_email_verified ORDER BY id") == [["b"], ["c"]])
    }

    @Test func carriesEmailsExternalIDsAndReservedNames() throws {
        let (old, new) = (try Stack([.accounts: "staff"]), stack)
        let managed = old.newPasskey().importLine(["externalId": 42, "email": "B@example.test", "emailVerified": false])
        let person = old.newPasskey().importLine([
            "id": "ada", "username": "ada", "email": "a@example.test", "emailVerified": true,
            "openedByHelpdeskAt": "2025-01-01T00:00:00Z",
            "accessAddedAt": "2024-01-01T00:00:00Z",
        ])
        let leaver = old.newPasskey().importLine(["id": "gone", "username": "leaver"])
        try old.importLines([managed, person, leaver]).checked()
        try old.latchkey("users", "delete", "leaver").checked()
        #expect(try old.importLines([managed, person]).checked().contains("skipped 2 identical"))
        let rivals: [(JSON, String)] = [
            (["id": "x", "email": "b@EXAMPLE.test"], "email"), (["id": "x", "externalId": "42"], "external id"),
            (["id": "x", "username": "Leaver"], "release-name"),
            (["id": "x", "is_disabled": true], "is_disabled is not a member"),
            (["id": "x", "email_verified": 0], "Write emailVerified"),
        ]
        for (account, complaint) in rivals {
            #expect(try old.importLines([old.newPasskey().importLine(account)]).errors.contains(complaint))
        }

        try new.importLines(try old.exportedLines()).checked()
        #expect(
            try new.sql(
                "SELECT email, email_verified, external_id, YEAR(helpdesk_opened_at) FROM admin_people ORDER BY email")
                == [["a@example.test", "1", "NULL", "2025"], ["B@example.test", "0", "42", "NULL"]])
        #expect(
            try new.count("reservedname") == 1
                && new.sql("SELECT * FROM reservedname") == old.sql("SELECT * FROM reservedname"))
    }

    @Test func importingAgainNeverRevivesADeletedManagedAccount() throws {
        let line = stack.newPasskey().importLine(["externalId": "7", "username": "ada"])
        try stack.importLines([line]).checked()
        try stack.latchkey("users", "delete", "ada").checked()
        #expect(try stack.importLines([line]).errors.contains("was deleted here"))
        #expect(try stack.count("user") == 0)
    }
}
