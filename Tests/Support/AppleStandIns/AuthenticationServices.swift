@_exported import Foundation

#if canImport(UIKit)
    @_exported import UIKit
    public typealias ASPresentationAnchor = UIWindow
#else
    @_exported import AppKit
    public typealias ASPresentationAnchor = NSWindow
#endif

// MARK: Running requests

public class ASAuthorizationRequest: NSObject {}

public protocol ASAuthorizationCredential: NSObjectProtocol, Sendable {}

public class ASAuthorization: NSObject {
    public var credential: any ASAuthorizationCredential { fatalError() }
}

@MainActor public protocol ASAuthorizationControllerDelegate: NSObjectProtocol {
    func authorizationController(controller: ASAuthorizationController, didCompleteWithAuthorization: ASAuthorization)
    func authorizationController(controller: ASAuthorizationController, didCompleteWithError: any Error)
}

@MainActor public protocol ASAuthorizationControllerPresentationContextProviding: NSObjectProtocol {
    func presentationAnchor(for controller: ASAuthorizationController) -> ASPresentationAnchor
}

public class ASAuthorizationController: NSObject {
    public struct RequestOptions: OptionSet, Sendable {
        public static var preferImmediatelyAvailableCredentials: RequestOptions { fatalError() }

        public let rawValue: UInt

        public init(rawValue: UInt) { fatalError() }
    }

    public weak var delegate: (any ASAuthorizationControllerDelegate)?
    public weak var presentationContextProvider: (any ASAuthorizationControllerPresentationContextProviding)?

    public init(authorizationRequests: [ASAuthorizationRequest]) {}
    public func performRequests() {}
    public func performRequests(options: RequestOptions) {}
    public func cancel() {}
    #if canImport(UIKit)
        public func performAutoFillAssistedRequests() {}
    #endif
}

public struct ASAuthorizationError: Error {
    public enum Code: Int, Sendable {
        case unknown, canceled, invalidResponse, notHandled, failed, notInteractive
        @available(iOS 18.0, macOS 15.0, *)
        case matchedExcludedCredential
        @available(iOS 26.0, macOS 26.0, *)
        case deviceNotConfiguredForPasskeyCreation
    }

    public var code: Code { fatalError() }
}

// MARK: Passkeys

public struct ASAuthorizationPublicKeyCredentialUserVerificationPreference: RawRepresentable, Sendable {
    public let rawValue: String

    public init(rawValue: String) { fatalError() }
}

public class ASAuthorizationPlatformPublicKeyCredentialDescriptor: NSObject {
    public init(credentialID: Data) {}
}

public class ASAuthorizationPlatformPublicKeyCredentialProvider: NSObject {
    public init(relyingPartyIdentifier: String) {}

    public func createCredentialRegistrationRequest(challenge: Data, name: String, userID: Data)
        -> ASAuthorizationPlatformPublicKeyCredentialRegistrationRequest
    { fatalError() }

    public func createCredentialAssertionRequest(challenge: Data)
        -> ASAuthorizationPlatformPublicKeyCredentialAssertionRequest
    { fatalError() }
}

public class ASAuthorizationPlatformPublicKeyCredentialRegistrationRequest: ASAuthorizationRequest {
    @available(iOS 18.0, macOS 15.0, *)
    public enum RequestStyle: Int, Sendable {
        case standard, conditional
    }

    public var userVerificationPreference: ASAuthorizationPublicKeyCredentialUserVerificationPreference {
        get { fatalError() }
        set {}
    }

    @available(iOS 17.4, macOS 13.5, *)
    public var excludedCredentials: [ASAuthorizationPlatformPublicKeyCredentialDescriptor]? {
        get { fatalError() }
        set {}
    }

    @available(iOS 18.0, macOS 15.0, *)
    public var requestStyle: RequestStyle {
        get { fatalError() }
        set {}
    }
}

public class ASAuthorizationPlatformPublicKeyCredentialAssertionRequest: ASAuthorizationRequest {
    public var allowedCredentials: [ASAuthorizationPlatformPublicKeyCredentialDescriptor] = []

    public var userVerificationPreference: ASAuthorizationPublicKeyCredentialUserVerificationPreference {
        get { fatalError() }
        set {}
    }
}

public protocol ASPublicKeyCredential: ASAuthorizationCredential {}

extension ASPublicKeyCredential {
    public var credentialID: Data { fatalError() }
    public var rawClientDataJSON: Data { fatalError() }
}

public class ASAuthorizationPlatformPublicKeyCredentialRegistration: NSObject, ASPublicKeyCredential,
    @unchecked Sendable
{
    public var rawAttestationObject: Data? { fatalError() }
}

public class ASAuthorizationPlatformPublicKeyCredentialAssertion: NSObject, ASPublicKeyCredential, @unchecked Sendable {
    public var rawAuthenticatorData: Data! { fatalError() }
    public var signature: Data! { fatalError() }
    public var userID: Data! { fatalError() }
}

// MARK: Account creation and credential updates

@available(iOS 26.0, macOS 26.0, *)
public enum ASContactIdentifierRequest: Sendable {
    case email, phoneNumber
}

@available(iOS 26.0, macOS 26.0, *)
public struct ASEmailIdentifier: Sendable {
    public var value: String
}

@available(iOS 26.0, macOS 26.0, *)
public struct ASPhoneNumberIdentifier: Sendable {
    public var value: String
}

@available(iOS 26.0, macOS 26.0, *)
public enum ASContactIdentifier: Sendable {
    case email(ASEmailIdentifier)
    case phoneNumber(ASPhoneNumberIdentifier)
}

@available(iOS 26.0, macOS 26.0, *)
public class ASAuthorizationAccountCreationPlatformPublicKeyCredentialRequest: ASAuthorizationRequest {}

@available(iOS 26.0, macOS 26.0, *)
public class ASAuthorizationAccountCreationProvider {
    public init() {}

    public func createPlatformPublicKeyCredentialRegistrationRequest(
        acceptedContactIdentifiers: [ASContactIdentifierRequest], shouldRequestName: Bool,
        relyingPartyIdentifier: String, challenge: Data, userID: Data
    ) -> ASAuthorizationAccountCreationPlatformPublicKeyCredentialRequest { fatalError() }
}

@available(iOS 26.0, macOS 26.0, *)
public class ASAuthorizationAccountCreationPlatformPublicKeyCredential: NSObject, ASAuthorizationCredential,
    @unchecked Sendable
{
    public var contactIdentifier: ASContactIdentifier { fatalError() }
    public var credentialRegistration: ASAuthorizationPlatformPublicKeyCredentialRegistration { fatalError() }
    public var name: PersonNameComponents? { fatalError() }
}

@available(iOS 26.0, macOS 26.0, *)
public final class ASCredentialUpdater {
    public init() {}

    public func reportPublicKeyCredentialUpdate(relyingPartyIdentifier: String, userHandle: Data, newName: String)
        async throws
    {}

    public func reportUnknownPublicKeyCredential(relyingPartyIdentifier: String, credentialID: Data) async throws {}

    public func reportAllAcceptedPublicKeyCredentials(
        relyingPartyIdentifier: String, userHandle: Data, acceptedCredentialIDs: [Data]
    ) async throws {}
}

// MARK: Foundation, as Apple's systems have it

extension PersonNameComponents {
    public func formatted() -> String { fatalError() }
}
