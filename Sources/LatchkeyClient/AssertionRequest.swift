import Foundation
import LatchkeyProtocol

/// What a provider needs to use a passkey.
public struct AssertionRequest: Sendable {
    /// How the person is asked.
    public enum Style: Sendable {
        /// With the usual prompt.
        case prompt
        /// Among the keyboard's suggestions. The request waits until one is chosen, or its task is cancelled.
        case autofill
    }

    /// How the person is asked.
    public let style: Style
    /// The domain that the passkey is for.
    public let relyingPartyID: String
    /// What goes in the client data.
    public let challenge: Data
    /// `required`, `preferred` or `discouraged`.
    public let userVerification: String
    /// The passkeys that may answer. Empty allows any.
    public let allowedIDs: [Data]
    /// Whether to throw ``LatchkeyError/cancelled``, with no prompt, if this device itself has no passkey that fits.
    public let prefersImmediatelyAvailableCredentials: Bool

    init(_ options: PasskeyRequestOptions, style: Style, onlyIfAvailable: Bool = false) throws {
        prefersImmediatelyAvailableCredentials = onlyIfAvailable
        self.style = style
        relyingPartyID = options.rpId
        challenge = try Data(base64URL: options.challenge)
        userVerification = options.userVerification
        allowedIDs = try options.allowCredentials.map { try Data(base64URL: $0.id) }
    }
}

/// A provider's answer to an ``AssertionRequest``.
public struct Assertion: Sendable {
    /// The credential id.
    public var id: Data
    /// The client data, exactly as it was hashed.
    public var clientDataJSON: Data
    /// The flags and the counter.
    public var authenticatorData: Data
    /// Over the authenticator data and the client data's hash.
    public var signature: Data
    /// The user handle that the passkey was made for.
    public var userHandle: Data?

    /// Makes one from its members.
    public init(id: Data, clientDataJSON: Data, authenticatorData: Data, signature: Data, userHandle: Data?) {
        self.id = id
        self.clientDataJSON = clientDataJSON
        self.authenticatorData = authenticatorData
        self.signature = signature
        self.userHandle = userHandle
    }

    var credential: AuthenticationCredential {
        AuthenticationCredential(
            id: id.base64URL,
            response: .init(
                clientDataJSON: clientDataJSON.base64URL, authenticatorData: authenticatorData.base64URL,
                signature: signature.base64URL, userHandle: userHandle?.base64URL))
    }
}
