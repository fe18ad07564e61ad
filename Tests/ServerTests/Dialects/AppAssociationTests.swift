import Harness
import LatchkeyWire
import Settings
import SoftwareAuthenticator
import Testing

@Suite struct AppAssociationTests {
    private static let apple: String = "/.well-known/apple-app-site-association"
    private static let android: String = "/.well-known/assetlinks.json"
    private static let web: String = "/.well-known/webauthn"

    /// Two apps on each platform. One Android app has two keys, each in another spelling.
    private static let settings: [Key: String] = [
        .origins: "http://localhost:{port}, https://example.org",
        .appleApps: "ABCDE12345.com.example.app, FGHIJ67890.com.example.other",
        .androidApps: [
            "com.example.app=" + fingerprint("FF"), "com.example.other=" + fingerprint("fb"),
            "com.example.app=" + String(repeating: "00", count: 32),
        ].joined(separator: ","),
        .basePath: "/auth/",
    ]

    @Test func theSettingsMakeTheFilesAndTheAllowedOrigins() throws {
        let stack = try Stack(Self.settings)
        let apps = ["ABCDE12345.com.example.app", "FGHIJ67890.com.example.other"]
        let statements = [
            Self.statement("com.example.app", keys: ["FF", "00"]), Self.statement("com.example.other", keys: ["FB"]),
        ]
        let files: [String: JSON] = [
            Self.apple: ["webcredentials": ["apps": apps] as JSON], Self.android: statements.json,
            Self.web: ["origins": [stack.origin, "https://example.org"]],
        ]
        for (path, content) in files {
            let answer = try stack.client().get(path)
            #expect(answer.status == 200 && answer.header("Content-Type") == "application/json", "\(answer)")
            #expect(answer.json == content)
        }

        var device = try ScriptedDevice(.vaporIOS, on: stack)
        try device.signUp()
        let hashes = [
            String(repeating: "_", count: 42) + "8", String(repeating: "A", count: 43),
            String(repeating: "-_v7", count: 10) + "-_s",
        ]
        for origin in hashes.map({ "android:apk-key-hash:" + $0 }) + ["https://example.org", stack.origin] {
            try device.signIn { $0.client.origin = origin }
        }
        let lookalikes = [hashes[0] + "=", hashes[0].replacing("_", with: "/"), hashes[1].lowercased(), ""]
        for hash in lookalikes {
            let request = try device.assertion { $0.client.origin = "android:apk-key-hash:" + hash }
            device.expectRefusal(try device.send(request), 401, "origin_mismatch")
        }
    }

    @Test func withoutAppsThereAreNoFilesAndNoAppGetsIn() throws {
        let stack = try Stack()
        #expect(try [Self.apple, Self.android, Self.web].map { try stack.client().get($0).status } == [404, 404, 200])
        let agents = ["okhttp/4.12.0", "Dalvik/2.1.0 (Linux; U; Android 14)", "App/1 CFNetwork/1490 Darwin/23.2.0", ""]
        for agent in agents {
            for client in [ScriptedClient.vaporIOS, .vaporAndroid] {
                var device = try ScriptedDevice(client, on: stack)
                device.headers["User-Agent"] = agent
                device.expectRefusal(try device.send(device.registration()), 400, "origin_mismatch")
            }
        }
    }

    @Test func theUserAgentDoesNotChooseAmongTheApps() throws {
        let stack = try SharedStack.make([:])
        for agent in ["okhttp/4.12.0", "App/1 CFNetwork/1490 Darwin/23.2.0", "Mozilla/5.0", ""] {
            for client in [ScriptedClient.vaporIOS, .vaporAndroid] {
                var device = try ScriptedDevice(client, on: stack)
                device.headers["User-Agent"] = agent
                try device.signUp()
                #expect(try device.owner(ofTokenIn: device.signIn()) == device.name)
            }
        }
    }

    @Test func theSitesOwnFilesWinAndNoSignInGuardsThem() throws {
        let stack = try Stack(Self.settings, locations: "auth_request /deny; location = /deny { return 401; }")
        #expect(try stack.client().get("/anything").status == 401)
        for path in [Self.apple, Self.android, Self.web] {
            #expect(try stack.client().get(path).status == 200)
            try stack.folder.write("www" + path, #"{"own":true}"#)
            let answer = try stack.client().get(path)
            #expect(answer.json == ["own": true] && answer.header("Content-Type") == "application/json")
        }
    }

    private static func fingerprint(_ byte: String) -> String {
        Array(repeating: byte, count: 32).joined(separator: ":")
    }

    private static func statement(_ package: String, keys: [String]) -> JSON {
        let target: JSON = [
            "namespace": "android_app", "package_name": package, "sha256_cert_fingerprints": keys.map(fingerprint),
        ]
        let relations = ["delegate_permission/common.handle_all_urls", "delegate_permission/common.get_login_creds"]
        return ["relation": relations, "target": target]
    }
}
