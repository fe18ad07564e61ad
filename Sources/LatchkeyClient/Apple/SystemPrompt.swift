#if canImport(AuthenticationServices)
    import AuthenticationServices

    #if canImport(UIKit)
        import UIKit
    #else
        import AppKit
    #endif

    /// One request to AuthenticationServices, as an async call that ends when its task is cancelled.
    @MainActor
    final class SystemPrompt: NSObject, ASAuthorizationControllerDelegate,
        ASAuthorizationControllerPresentationContextProviding
    {
        private let controller: ASAuthorizationController
        private var waiting: CheckedContinuation<Void, any Error>?
        private var credential: (any ASAuthorizationCredential)?

        init(_ request: ASAuthorizationRequest) {
            controller = ASAuthorizationController(authorizationRequests: [request])
            super.init()
            controller.delegate = self
            controller.presentationContextProvider = self
        }

        func run<Credential>(expecting type: Credential.Type, asAutofill: Bool = false, onlyIfAvailable: Bool = false)
            async throws -> Credential
        {
            try Task.checkCancellation()
            try await withTaskCancellationHandler {
                try await withCheckedThrowingContinuation { (continuation: CheckedContinuation<Void, any Error>) in
                    waiting = continuation
                    start(asAutofill: asAutofill, onlyIfAvailable: onlyIfAvailable)
                }
            } onCancel: {
                // The controller then calls its delegate with the error `canceled`.
                Task { @MainActor in self.controller.cancel() }
            }
            guard let credential = credential as? Credential else {
                throw LatchkeyError.device("The system answered with another kind of credential.")
            }
            return credential
        }

        func authorizationController(
            controller: ASAuthorizationController, didCompleteWithAuthorization authorization: ASAuthorization
        ) {
            credential = authorization.credential
            waiting?.resume()
            waiting = nil
        }

        func authorizationController(controller: ASAuthorizationController, didCompleteWithError error: any Error) {
            waiting?.resume(throwing: Self.translate(error))
            waiting = nil
        }

        func presentationAnchor(for controller: ASAuthorizationController) -> ASPresentationAnchor {
            #if canImport(UIKit)
                let scenes = UIApplication.shared.connectedScenes.compactMap { $0 as? UIWindowScene }
                let scene = scenes.first { $0.activationState == .foregroundActive } ?? scenes.first
                return scene?.keyWindow ?? ASPresentationAnchor()
            #else
                return NSApplication.shared.keyWindow ?? ASPresentationAnchor()
            #endif
        }

        private func start(asAutofill: Bool, onlyIfAvailable: Bool) {
            guard !onlyIfAvailable else {
                return controller.performRequests(options: .preferImmediatelyAvailableCredentials)
            }
            guard asAutofill else { return controller.performRequests() }
            #if canImport(UIKit) && !targetEnvironment(macCatalyst)
                controller.performAutoFillAssistedRequests()
            #else
                authorizationController(controller: controller, didCompleteWithError: LatchkeyError.unsupported)
            #endif
        }

        private static func translate(_ error: any Error) -> LatchkeyError {
            let code = (error as? ASAuthorizationError)?.code
            if code == .canceled { return .cancelled }
            if #available(iOS 18.0, macOS 15.0, *), code == .matchedExcludedCredential { return .alreadyRegistered }
            if #available(iOS 26.0, macOS 26.0, *), code == .deviceNotConfiguredForPasskeyCreation {
                return .unsupported
            }
            return LatchkeyError(error)
        }
    }
#endif
