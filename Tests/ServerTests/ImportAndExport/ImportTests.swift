import Harness
import LatchkeyWire
import PasskeyVerifier
import Settings
import SoftwareAuthenticator
import Testing

struct ImportTests {
    let stack: Stack

    init() throws { stack = try Stack() }

    private func line(_ account: JSON, passkey: JSON = [:]) -> String {
        stack.newPasskey().importLine(account, passkey: passkey)
    }

    private func handle(_ text: String) -> String { Base64.url(Array(text.utf8)) }

    /// Imports the lines after a dry run that must say the same. Those with a complaint must be refused for it.
    private func check(_ cases: [(line: String, complaint: String?)], summary: String) throws {
        let before = try stack.database.dump()
        let dry = try stack.importLines(cases.map(\.line), dryRun: true)
        #expect(try stack.database.dump() == before)
        let real = try stack.importLines(cases.map(\.line))
        #expect(dry.errors == real.errors && dry.status == 1 && real.status == 1)
        #expect(dry.output.contains(summary) && real.output.contains(summary))
        let report = real.errors.split(separator: "\n")
        for (index, (_, complaint)) in cases.enumerated() {
            let said = report.first { $0.hasPrefix("line \(index + 1):") }
            #expect(complaint.map { said?.contains($0) == true } ?? (said == nil), "line \(index + 1): \(said ?? "")")
        }
    }

    @Test func readsPEMAndCOSEKeysOfEveryAlgorithm() throws {
        for algorithm in COSEAlgorithm.credentialAlgorithms {
            let pem = Passkey(rpID: stack.settings.rpID, origin: stack.origin, algorithm: algorithm)
            let cose = Passkey(rpID: pem.rpID, origin: pem.origin, key: pem.key)
            try stack.importLines([
                pem.importLine(
                    ["id": "pem\(algorithm.name)"], passkey: ["publicKey": pem.pem, "algorithm": algorithm.rawValue]),
                cose.importLine(
                    ["id": "cose\(algorithm.name)"], passkey: ["publicKey": Base64.standard(cose.cose + [0xa0])]),
            ]).checked()
            #expect(try stack.entry(with: pem) == "pem\(algorithm.name)")
            #expect(try stack.entry(with: cose) == "cose\(algorithm.name)")
        }
    }

    @Test func foreignHandlesAndIDsSignIn() throws {
        let long = String(repeating: "x", count: 50) + "@example.test"
        var (short, wide, named) = (stack.newPasskey(), stack.newPasskey(), stack.newPasskey(handle: long))
        (short.userHandle, wide.userHandle) = ([0], [UInt8](repeating: 0xff, count: 64))
        let lines = [
            short.importLine(["id": 42, "userHandle": "AA=="]),
            wide.importLine(["userHandle": wide.userHandle.map(Base64.url)]), named.importLine(["id": long]),
        ]
        let outcome = try stack.importLines(lines)
        #expect(try stack.entry(with: short) == "42")
        #expect(try stack.entry(with: wide)?.count == 36)
        #expect(outcome.errors.contains("becomes \(try #require(try stack.entry(with: named)))."))
        #expect(try stack.importLines(lines).checked().contains("skipped 3 identical"))

        named.userHandle = short.userHandle
        #expect(try stack.entry(with: named) == "user_handle_mismatch")
    }

    @Test func namesEachMalformedLineAndImportsTheRest() throws {
        var offCurve = stack.newPasskey().cose
        offCurve[20] ^= 1
        try check(
            [
                (line(["id": "first"]), nil),
                (#"{"version":1,"id":"cut"#, "not JSON"),
                ("[]", "JSON array"),
                (line(["id": "a", "version": 2]), "version is 2"),
                (line(["id": "a", "version": JSON.null]), "version is missing"),
                (line([:]), "id is missing"),
                (line(["id": "a", "passkeys": JSON.null]), "passkeys is missing"),
                (line(["id": "a", "disable": true]), "Write disabled"),
                (line(["id": "a", "enabled": false]), "enabled is not a member"),
                (line(["id": "a"], passkey: ["revoked": true]), "passkeys[0].revoked is not a member"),
                (line(["id": "a", "disabled": "no"]), "disabled must be"),
                (line(["id": "a", "username": "a\u{1b}b"]), "username cannot be used"),
                (line(["id": "a", "credo": String(repeating: "é", count: 256)]), "credo is longer"),
                (line(["id": "a", "groups": ["a,b"]]), "not a group name"),
                (line(["id": "a", "createdAt": "2025-02-30T00:00:00Z"]), "createdAt must be"),
                (line(["id": "a", "userHandle": handle(String(repeating: "x", count: 65))]), "userHandle must be"),
                (line(["id": "a"], passkey: ["id": "!"]), "passkeys[0].id must be"),
                (line(["id": "a"], passkey: ["signCount": 1 << 32]), "signCount must be"),
                (line(["id": "a"], passkey: ["publicKey": Base64.url(offCurve)]), "not a point"),
                (line(["id": "a"], passkey: ["algorithm": "RS256"]), "not that of the key"),
                (line(["id": "a", "credo": String(repeating: "x", count: 1 << 20)]), "line is longer"),
                (line(["id": "last", "email": "x", "createdAt": "2025-01-01 01:30:00.5+02:00"]), "is ignored"),
            ], summary: " 2, skipped 0 identical, refused 20.")
        #expect(
            try stack.sql("SELECT id, creation_date FROM user ORDER BY id")
                == [["first", "NULL"], ["last", "2024-12-31 23:30:00"]])
    }

    /// The rivals are in the same batch, in an earlier one, or already stored.
    @Test(arguments: [0, 1100, nil])
    func neverOverwritesOrJoinsAnAccount(linesBetween: Int?) throws {
        let key = stack.newPasskey()
        let ada = key.importLine(["id": "ada-id", "username": "Ada", "userHandle": handle("old-handle")])
        var rivals = [#"{"version":1,"retired":{"userIds":["GONE"]}}"#, ada]
        if linesBetween == nil { try stack.importLines(exchange(&rivals, with: [])).checked() }
        rivals += (0..<(linesBetween ?? 0)).map { #"{"version":1,"id":\#($0),"passkeys":[]}"# }
        try check(
            rivals.map { ($0, nil) } + [
                (ada, nil),
                (
                    line(["id": "ada-id", "username": "Ada", "userHandle": handle("old-handle")]),
                    "differs in passkeys."
                ),
                (key.importLine(["id": "ADA-ID"]), "differs in id"),
                (line(["id": "b", "username": "ADA"]), "username \"ADA\" already belongs to the account ada-id"),
                (key.importLine(["id": "c"]), "passkey \(key.base64URLID) already belongs"),
                (line(["id": "d", "userHandle": handle("old-handle")]), "user handle already belongs"),
                (line(["id": "e", "userHandle": handle("ada-id")]), "share a user handle"),
                (line(["id": "f", "userHandle": handle(handle("ada-id"))]), "share a user handle"),
                (line(["id": "old-handle"]), "share a user handle"),
                (line(["id": "gone"]), "is retired"),
                (#"{"version":1,"retired":{"userIds":["ada-id"]}}"#, "exists here"),
                (line(["id": "b", "username": "Adá"]), nil),
            ], summary: " \(linesBetween.map { $0 + 2 } ?? 1), skipped 1 identical, refused 10.")
        #expect(try stack.entry(with: key) == "ada-id")
        #expect(try stack.count("usercredential") == 2 && stack.count("retired") == 1)
    }

    @Test func anIDThatOnlyTheDatabaseTakesForAnothersLosesNoOtherLine() throws {
        let outcome = try stack.importLines(["a", "jose", "josé", "z"].map { line(["id": $0]) })
        #expect(outcome.status == 1 && outcome.errors.hasPrefix("line 3:"))
        #expect(try stack.sql("SELECT user_id FROM usercredential ORDER BY id") == [["a"], ["jose"], ["z"]])
    }

    @Test func anUnfinishedSignUpNeitherBlocksNorJoinsAnImportedAccount() throws {
        let (app, id) = (App(stack), "3f2b8c1e-7a54-4d09-9c6e-5b1d0e8a4f77")
        let (_, registration) = try app.draft("createUser", ["userId": id])
        try stack.importLines([line(["id": id])]).checked()
        #expect(try app.call("createUser", registration.signed().json).code == "challenge_used")
        #expect(try stack.count("usercredential") == 1)
    }

    @Test func readsFilesAsOtherSystemsSaveThem() throws {
        let names = (0..<400).map { "\(String(repeating: "🙂", count: 90))\($0)" }
        let lines = names.enumerated().map { #"{"version":1,"id":\#($0),"username":"\#($1)","passkeys":[]}"# }
        let windows = "\u{feff}\r\n" + lines.joined(separator: "\r\n") + "\r\n \r\nbad"
        let files = [
            Array(windows.utf8), Array(windows.replacing("\r\n", with: "\r").utf8),
            windows.utf16.flatMap { [UInt8($0 & 0xff), UInt8($0 >> 8)] },
            windows.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 0xff)] },
        ]
        for bytes in files {
            try stack.sql("DELETE FROM user")
            let outcome = try stack.latchkey("import", try stack.folder.write("accounts", bytes: bytes))
            #expect(outcome.errors.hasPrefix("line 403: ") && outcome.output.contains("refused 1."))
            #expect(try stack.sql("SELECT username FROM user ORDER BY id + 0") == names.map { [$0] })
        }
    }

    @Test func theDocumentedLineImports() throws {
        try stack.importLines(try DocumentationPage("reference/export-format.md").blocks("json")).checked()
        #expect(try stack.sql("SELECT username, passkeys FROM admin_accounts") == [["ada", "1"]])
    }
}
