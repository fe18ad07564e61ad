import Foundation

/// Makes and uses passkeys. On Apple's systems the default is `SystemPasskeys`, and tests use `SoftwarePasskeys`.
///
/// Throw ``LatchkeyError/cancelled`` when the person declines or the task is cancelled, and
/// ``LatchkeyError/unsupported`` for a style that the provider lacks.
@MainActor
public protocol PasskeyProvider: Sendable {
    /// Makes a passkey.
    ///
    /// A device keeps one passkey for each user handle, so a new one destroys the old. Throw
    /// ``LatchkeyError/alreadyRegistered`` if the device holds one of the request's excluded passkeys, and
    /// ``LatchkeyError/mightReplacePasskey`` if some are excluded and the provider cannot check.
    func create(_ request: CreationRequest) async throws -> NewPasskey

    /// Has a passkey sign the challenge.
    func get(_ request: AssertionRequest) async throws -> Assertion

    /// Tells the device what has changed on the server. By default this does nothing.
    func report(_ update: PasskeyUpdate, relyingPartyID: String) async
}

extension PasskeyProvider {
    /// Does nothing.
    public func report(_ update: PasskeyUpdate, relyingPartyID: String) async {}
}

/// A change on the server that a password manager should show.
public enum PasskeyUpdate: Equatable, Sendable {
    /// The passkey will never work again.
    case removed(id: Data)
    /// The account has this name.
    case account(userHandle: Data, name: String)
}
