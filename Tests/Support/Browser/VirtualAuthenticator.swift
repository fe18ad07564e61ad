import LatchkeyWire

/// An authenticator inside the browser that keeps passkeys, verifies its user and answers without being asked,
/// autofill included.
package struct VirtualAuthenticator: Sendable {
    private let driver: WebDriver
    private let id: String

    private var path: String { "/webauthn/authenticator/\(id)" }

    /// A browser can have one at a time. `synced` sets the backup flags of its passkeys.
    package init(in browser: Browser, synced: Bool = false, extensions: [String] = []) throws {
        let options: JSON = [
            "protocol": "ctap2_1", "transport": "internal", "hasResidentKey": true, "hasUserVerification": true,
            "isUserVerified": true, "defaultBackupEligibility": synced, "defaultBackupState": synced,
            "extensions": extensions,
        ]
        driver = browser.driver
        id = try driver.send("POST", "/webauthn/authenticator", options).string ?? ""
    }

    /// Each has `credentialId`, `userName`, `userDisplayName`, `signCount` and its private key.
    package func passkeys() throws -> [JSON] {
        try driver.send("GET", path + "/credentials").array ?? []
    }

    /// Takes a copy of another's passkeys.
    package func add(_ passkeys: [JSON]) throws {
        for passkey in passkeys { try driver.send("POST", path + "/credential", passkey) }
    }

    /// While false, requests stay pending, as they do until a person touches a real one.
    package func setAnswering(_ isAnswering: Bool) throws {
        try driver.devTools("WebAuthn.setAutomaticPresenceSimulation", ["authenticatorId": id, "enabled": isAnswering])
    }

    /// While false, requests fail, as they do for the wrong finger.
    package func setRecognizesUser(_ isRecognized: Bool) throws {
        try driver.send("POST", path + "/uv", ["isUserVerified": isRecognized])
    }

    /// Takes it away, passkeys and all.
    package func remove() throws {
        try driver.send("DELETE", path)
    }
}
