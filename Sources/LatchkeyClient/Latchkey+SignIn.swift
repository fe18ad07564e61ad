import Foundation
import LatchkeyProtocol

extension Latchkey {
    /// Makes an account with a new passkey, and signs in.
    ///
    /// - Parameters:
    ///   - username: The name to sign in with. An account need not have one.
    ///   - displayName: The name that people see. The default is the username.
    ///   - invitation: An invitation's URL, on a site that needs one.
    /// - Returns: The new account.
    /// - Throws: A refusal with the code `username_taken` before any prompt, if the name is taken.
    @discardableResult
    public func signUp(username: String? = nil, displayName: String? = nil, invitation: String? = nil)
        async throws(LatchkeyError) -> User
    {
        let request = BeginSignUpRequest(
            username: username, displayName: displayName, grant: invitation?.grantSecret, session: .token)
        return try await start { try await ceremonies.register("createUser", request) }
    }

    /// Makes an account from one system sheet, which asks for an email address and a name. The address becomes the
    /// username, and nobody has verified it. Before iOS 26 and macOS 26 this throws ``LatchkeyError/unsupported``.
    @discardableResult
    public func signUpWithContactDetails(invitation: String? = nil) async throws(LatchkeyError) -> User {
        let request = BeginSignUpRequest(grant: invitation?.grantSecret, session: .token)
        return try await start { try await ceremonies.register("createUser", request, style: .accountCreation) }
    }

    /// Signs in. Without a `username`, the device offers every passkey that it has for the site.
    @discardableResult
    public func signIn(username: String? = nil) async throws(LatchkeyError) -> User {
        try await signIn(username: username, preferImmediatelyAvailableCredentials: false)
    }

    /// Signs in. With `true`, a device that has no passkey of its own shows nothing and throws
    /// ``LatchkeyError/cancelled``, so an app can try this at launch.
    @discardableResult
    public func signIn(username: String? = nil, preferImmediatelyAvailableCredentials: Bool) async throws(LatchkeyError)
        -> User
    {
        let request = BeginSignInRequest(username: username, session: .token)
        return try await start {
            try await ceremonies.authenticate("login", request, onlyIfAvailable: preferImmediatelyAvailableCredentials)
        }
    }

    /// Offers passkeys above the keyboard of a text field whose content type is `username`, until one is chosen.
    ///
    /// It renews its challenge for as long as it waits. Any other ceremony ends it with ``LatchkeyError/cancelled``.
    /// On macOS it throws ``LatchkeyError/unsupported``.
    @discardableResult
    public func signInWithAutofill() async throws(LatchkeyError) -> User {
        try await start { try await ceremonies.signInWithAutofill(BeginSignInRequest(session: .token)) }
    }

    /// Makes a passkey on this device for an existing account, and signs in.
    ///
    /// - Parameters:
    ///   - codeOrLink: A recovery code, or a link's URL. A code also ends the account's other sessions.
    ///   - passkeyName: What the account's list calls the passkey. The default is its provider's name.
    ///   - mayReplace: Whether to go on where ``LatchkeyError/mightReplacePasskey`` would be thrown. The code or link
    ///     is spent only when the new passkey is stored, so a failure can be mended by trying again.
    /// - Returns: The account.
    /// - Throws: ``LatchkeyError/alreadyRegistered`` if this device can simply sign in.
    @discardableResult
    public func recover(with codeOrLink: String, passkeyName: String? = nil, mayReplace: Bool = false)
        async throws(LatchkeyError) -> User
    {
        let request = BeginAddPasskeyRequest(name: passkeyName, grant: codeOrLink.grantSecret, session: .token)
        return try await start { try await ceremonies.register("addPasskey", request, mayReplace: mayReplace) }
    }

    /// Describes an invitation, a link or a recovery code without spending it.
    public func readGrant(_ grant: String) async throws(LatchkeyError) -> GrantAnswer {
        try await translatingErrors {
            try await connection.post("readGrant", ReadGrantRequest(grant: grant.grantSecret))
        }
    }
}

extension String {
    /// Links and invitations carry their secret as `#grant=…`. Any other text is the secret itself.
    var grantSecret: String {
        let secret = range(of: "#grant=").map { self[$0.upperBound...].prefix { $0 != "&" } } ?? self[...]
        return secret.trimmingCharacters(in: .whitespacesAndNewlines)
    }
}
