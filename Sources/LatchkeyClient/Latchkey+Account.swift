import Foundation
import LatchkeyProtocol

extension Latchkey {
    /// Changes the profile. A nil value stays as it is, and an empty one is cleared. Only an account with no
    /// `username` can set one.
    @discardableResult
    public func updateUser(displayName: String? = nil, credo: String? = nil, username: String? = nil)
        async throws(LatchkeyError) -> User
    {
        try await profile(
            "updateUser", UpdateProfileRequest(displayName: displayName, credo: credo, username: username))
    }

    /// Deletes the account for good, and asks this device to forget its passkeys.
    public func deleteAccount() async throws(LatchkeyError) {
        try await inSession { token in
            let list: PasskeyListAnswer = try await connection.post("listPasskeys", EmptyMessage(), token: token)
            let _: EmptyMessage = try await connection.post("deleteUser", EmptyMessage(), token: token)
            try forget(token)
            for passkey in list.passkeys { await ceremonies.report(.removed(id: try Data(base64URL: passkey.id))) }
        }
    }

    /// Checks one of the account's passkeys, which makes the session fresh. Calls that need that do it themselves.
    public func confirm() async throws(LatchkeyError) {
        let _: EmptyMessage = try await inSession {
            try await ceremonies.authenticate("confirm", EmptyMessage(), token: $0)
        }
    }

    /// Makes another passkey for the account. It never replaces one that the device has.
    @discardableResult
    public func addPasskey(name: String? = nil) async throws(LatchkeyError) -> PasskeyInfo {
        try await inSession {
            try await ceremonies.register("addPasskey", BeginAddPasskeyRequest(name: name), token: $0)
        }
    }

    /// The account's passkeys, and how many recovery codes it has left.
    public func listPasskeys() async throws(LatchkeyError) -> PasskeyListAnswer {
        try await call("listPasskeys")
    }

    /// Changes what the account's list calls a passkey.
    @discardableResult
    public func renamePasskey(id: String, to name: String) async throws(LatchkeyError) -> PasskeyInfo {
        try await call("renamePasskey", RenamePasskeyRequest(id: id, name: name))
    }

    /// Removes a passkey from the account, ends the other sessions that it started, and asks this device to forget it.
    public func deletePasskey(id: String) async throws(LatchkeyError) {
        let _: EmptyMessage = try await call("deletePasskey", DeletePasskeyRequest(id: id))
        if let id = try? Data(base64URL: id) { await ceremonies.report(.removed(id: id)) }
    }

    /// Tells this device's password managers the account's name, and which passkeys were removed elsewhere.
    ///
    /// Call it after a sign-in or a change of name. It has an effect from iOS 26 and macOS 26.
    public func updateDevice() async throws(LatchkeyError) {
        try await inSession { token in
            let user: ProfileAnswer = try await connection.post("readUser", EmptyMessage(), token: token)
            let list: PasskeyListAnswer = try await connection.post("listPasskeys", EmptyMessage(), token: token)
            try await ceremonies.report(list, ofAccountNamed: user.username.isEmpty ? user.displayName : user.username)
        }
    }

    /// Where the account is signed in, newest first.
    public func listSessions() async throws(LatchkeyError) -> [SessionInfo] {
        try await (call("listSessions") as SessionListAnswer).sessions
    }

    /// Ends one of the other sessions. To end this one, call ``signOut()``.
    public func revokeSession(id: String) async throws(LatchkeyError) {
        let _: EmptyMessage = try await call("revokeSession", RevokeSessionRequest(id: id))
    }

    /// Ends every session but this one.
    public func revokeOtherSessions() async throws(LatchkeyError) {
        let _: EmptyMessage = try await call("revokeSession", RevokeSessionRequest.others)
    }

    /// Makes recovery codes in place of any earlier ones. The server cannot show them again.
    public func createRecoveryCodes() async throws(LatchkeyError) -> [String] {
        try await (call("createRecoveryCodes") as RecoveryCodesAnswer).codes
    }

    /// Makes a link with which another device can add a passkey to the account, once.
    public func createLink() async throws(LatchkeyError) -> LinkAnswer {
        try await call("createLink")
    }
}
