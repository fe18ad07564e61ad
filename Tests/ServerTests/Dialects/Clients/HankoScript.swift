import LatchkeyWire
import SoftwareAuthenticator

/// teamhanko/apple-wwdc21-webauthn-example and teamhanko/apple-wwdc21-ios-demo-shiny. Of a finish they read the status.
struct HankoScript: StandardOptionsScript {
    let isWeb: Bool

    func beginSignUp(as name: String) -> ScriptedRequest {
        ScriptedRequest("GET", "/registration_initialize?user_name=\(name.pastedIntoURL)")
    }

    func finishSignUp(_ signed: SignedRegistration, after prompt: Prompt) -> ScriptedRequest {
        post(signed.json, to: "/registration_finalize")
    }

    func beginSignIn(as name: String) -> ScriptedRequest {
        ScriptedRequest("GET", "/authentication_initialize")
    }

    func finishSignIn(_ signed: SignedAssertion, as name: String) -> ScriptedRequest {
        post(signed.json, to: "/authentication_finalize")
    }

    private func post(_ credential: JSON, to path: String) -> ScriptedRequest {
        var request = ScriptedRequest("POST", path, credential)
        if isWeb {
            // The page names no type, so this is what `fetch` gives a string.
            request.contentType = "text/plain;charset=UTF-8"
        } else {
            request.body?["clientExtensionResults"] = nil
            request.body?["response"]?["transports"] = nil
        }
        return request
    }
}
