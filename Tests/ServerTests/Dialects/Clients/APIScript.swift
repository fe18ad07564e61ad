import Harness
import LatchkeyWire
import SoftwareAuthenticator
import Testing

/// pushpabrol/NativePasskeyLogin.
struct APIScript: StandardOptionsScript {
    private struct Finished: Decodable {
        let login: String
    }

    func beginSignUp(as name: String) -> ScriptedRequest {
        ScriptedRequest("PUT", "/api/register", ["login": name, "useResidentKey": false])
    }

    func finishSignUp(_ signed: SignedRegistration, after prompt: Prompt) -> ScriptedRequest {
        let id = Base64.url(signed.id)
        let attestation: JSON = [
            "id": id, "attestationObject": Base64.url(signed.attestationObject),
            "clientDataJSON": String(decoding: signed.clientDataJSON, as: UTF8.self),
        ]
        return ScriptedRequest(
            "PUT", "/api/make-new-credential",
            ["id": id, "rawId": id, "type": "public-key", "attestation": attestation])
    }

    func beginSignIn(as name: String) -> ScriptedRequest {
        ScriptedRequest("PUT", "/api/login", ["login": name])
    }

    func finishSignIn(_ signed: SignedAssertion, as name: String) -> ScriptedRequest {
        let assertion: JSON = [
            "id": Base64.standard(signed.id), "rawId": Base64.url(signed.id), "type": "public-key",
            "authenticatorData": Base64.url(signed.authenticatorData), "signature": Base64.url(signed.signature),
            "clientDataJSON": String(decoding: signed.clientDataJSON, as: UTF8.self),
            "userHandle": signed.userHandle.map(Base64.url),
        ]
        return ScriptedRequest("PUT", "/api/verify-assertion", ["assertion": assertion])
    }

    func readFinish(_ answer: HTTPResponse, as name: String) throws {
        let login = try answer.decoded(as: Finished.self).login
        try #require(name.isEmpty || login == name)
    }
}
