import Apps
import Foundation
import Harness
import LatchkeyWire
import Testing

/// `latchkey apps apply`, starting from the file in the manual.
struct AppsFileTests {
    private static let secret = String(repeating: "0f", count: 32)

    private let folder: TemporaryFolder
    private let stack: Stack
    private let example: String

    init() throws {
        folder = try TemporaryFolder()
        stack = try Stack(Stack.providerSettings(in: folder))
        let guide = try String(
            contentsOfFile: Programs.checkout + "/docs/guides/keep-apps-in-a-file.md", encoding: .utf8)
        example = String(try #require(guide.firstMatch(of: /(?s)```json\n(.*?)```/)).1)
        try folder.write("secrets/chat", "\u{FEFF}" + Self.secret + "\r\n")
    }

    private func apply(_ text: String, _ options: String...) throws -> Outcome {
        let command = [Programs.latchkey, "apps", "apply", try folder.write("apps.json", text)]
        return try Programs.run(command + options + ["--config", stack.configuration])
    }

    private func accepts(_ secret: String) throws -> Bool {
        let form = OpenIDApp.encode(["client_id": "chat", "client_secret": secret, "token": "none"])
        return try stack.client().post("/latchkey/oidc/introspect", form: form).status == 200
    }

    @Test func theRegistryComesToMatchTheFile() throws {
        #expect(try apply(example, "--dry-run").checked() == "Wiki would be added.\nChat would be added.\n")
        #expect(try stack.count("app") == 0 && stack.count("event") == 0)
        #expect(try apply(example).checked() == "Wiki is added.\nChat is added.\n")
        #expect(try accepts(Self.secret) && !accepts(Self.secret + "0"))
        #expect(try stack.json("apps", "show", "chat")["claims"] == [#"admins:role="admin""#].json)
        let savedOnWindows = "\u{FEFF}" + example.replacing("\n", with: "\r\n")
        #expect(try apply(savedOnWindows).checked() == "The registry already matches the file.\n")
        #expect(try stack.count("event WHERE refusal IS NULL") == 2)

        let newSecret = String(repeating: "1e", count: 32)
        try folder.write("secrets/chat", newSecret)
        let changed = example.replacing(#""Chat""#, with: #""Talk""#)
        #expect(try apply(changed).checked() == "Talk is updated: name, secret.\n")
        #expect(try accepts(newSecret) && !accepts(Self.secret))

        _ = try OpenIDApp(on: stack)
        let refused = try apply(example)
        #expect(refused.status == 1 && refused.errors.contains("--remove-others"))
        let changes = try JSON(parsing: Array(apply(example, "--remove-others", "--json").checked().utf8))["changes"]
        #expect(changes?.array?.map { $0["change"]?.string } == ["removed", "updated"])
    }

    @Test func aMistakeIsNamedAndChangesNothing() throws {
        try folder.write("secrets/short", "hunter2")
        let mistakes = [
            (#""redirectUris""#, #""redirectUri""#, "Did you mean redirectUris?"),
            ("secrets/chat", "secrets/none", "secrets/none"), ("secrets/chat", "secrets/short", "openssl rand"),
            (#""secretFile": "secrets/chat""#, #""public": false"#, "needs a secretFile"),
            (#""Chat""#, #""Wiki""#, "already called"), (#""chat""#, #""wiki""#, "two apps"),
            (#""role""#, #""sub""#, "standard claim"), (#""apps""#, #""app""#, "one member"),
            ("https://chat", "http://chat", "app chat: redirectUris"), (#"["staff"]"#, #"["staff",]"#, "apps.json"),
        ]
        for (right, wrong, advice) in mistakes {
            let outcome = try apply(example.replacing(right, with: wrong))
            #expect(outcome.status != 0 && outcome.errors.contains(advice), "\(wrong): \(outcome.errors)")
            #expect(!outcome.errors.contains("hunter2"))
        }
        #expect(try stack.count("app") == 0)
    }
}

struct GroupClaimTests {
    @Test func everyClaimThatIsAcceptedIsStoredAndReadUnchanged() throws {
        let pieces = [
            "a", "%3A", "%25", "%", ":", "=", "é", " ", "*", "\"", "\\n", "1", "[", "]", ",", "\n", "\u{301}",
        ]
        var seed: UInt64 = 24
        func piece() -> String {
            seed = seed &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
            return pieces[Int(seed >> 33) % pieces.count]
        }
        let texts = (0..<2000).map { _ in "\(piece())a\(piece()):n\(piece())=\"\(piece())\(piece())\"" }
        let claims = texts.compactMap { try? GroupClaim($0) }
        #expect(claims.count > 5)
        #expect(try [GroupClaim](column: claims.map(\.description).joined(separator: "\n")) == claims)
    }
}
