import LatchkeyWire
import SoftwareAuthenticator

/// A page that uses Latchkey's own operations, as the measure for the dialects.
struct OperationsScript: StandardOptionsScript {
    func beginSignUp(as name: String) -> ScriptedRequest {
        ScriptedRequest("POST", "/?operation=createUser", ["username": name])
    }

    func finishSignUp(_ signed: SignedRegistration, after prompt: Prompt) -> ScriptedRequest {
        ScriptedRequest("POST", "/?operation=createUser&userId=\(prompt.userID)", signed.json)
    }

    func beginSignIn(as name: String) -> ScriptedRequest {
        ScriptedRequest("POST", "/?operation=login", ["username": name])
    }

    func finishSignIn(_ signed: SignedAssertion, as name: String) -> ScriptedRequest {
        ScriptedRequest("POST", "/?operation=login", signed.json)
    }
}
