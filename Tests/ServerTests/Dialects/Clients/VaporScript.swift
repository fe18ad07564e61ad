import Harness
import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

/// The iOS and Android apps of the Vapor tutorial. Both sign the text of the challenge.
struct VaporScript: ClientScript {
    private struct SignUp: Decodable {
        struct Options: Decodable {
            let attestation: String
            let challenge: String
            let pubKeyCredParams: [Parameter]
            let rp: Party
            let timeout: Int
            let user: User
        }

        struct Parameter: Decodable {
            let type: String
            let alg: Int
        }

        struct Party: Decodable {
            let id: String
            let name: String
        }

        let userId: String
        let challenge: Options
    }

    private struct SignIn: Decodable {
        struct Allowed: Decodable {
            let id: String
            let type: String
            let transports: [String]
        }

        let challenge: String
        let rpId: String
        let timeout: Int
        let allowCredentials: [Allowed]
    }

    private typealias User = StandardOptions.User

    let isAndroid: Bool

    func beginSignUp(as name: String) -> ScriptedRequest {
        ScriptedRequest("GET", "/signup?username=\(name.pastedIntoURL)")
    }

    func readSignUp(_ answer: HTTPResponse) throws -> Prompt {
        let signUp = try answer.decoded(as: SignUp.self)
        let handle = isAndroid ? signUp.userId : signUp.challenge.user.id
        return Prompt(
            challenge: Array(signUp.challenge.challenge.utf8), userHandle: Array(handle.utf8), userID: signUp.userId)
    }

    func finishSignUp(_ signed: SignedRegistration, after prompt: Prompt) -> ScriptedRequest {
        var body = (isAndroid ? rewritingFlags(of: signed) : signed).json
        if !isAndroid {
            body["rawId"] = .string(Base64.standard(signed.id))
            body[prompt.userID] = .string(prompt.userID)
        }
        return ScriptedRequest("POST", "/makeCredential?userId=\(prompt.userID)", body)
    }

    func beginSignIn(as name: String) -> ScriptedRequest {
        ScriptedRequest("GET", "/authenticate?username=\(name.pastedIntoURL)")
    }

    func readSignIn(_ answer: HTTPResponse) throws -> Prompt {
        let options = try answer.decoded(as: SignIn.self)
        for allowed in options.allowCredentials { _ = try allowed.id.decodedAsBase64URL() }
        return Prompt(challenge: Array(options.challenge.utf8))
    }

    func finishSignIn(_ signed: SignedAssertion, as name: String) -> ScriptedRequest {
        var signed = signed
        if isAndroid { signed.userHandle = signed.userHandle.map { Array(Base64.url($0).utf8) } }
        var body = signed.json
        if !isAndroid { body["rawId"] = .string(Base64.standard(signed.id)) }
        return ScriptedRequest("POST", "/authenticate?username=\(name.pastedIntoURL)", body)
    }

    func readFinish(_ answer: HTTPResponse, as name: String) throws {
        try #require(answer.status == 200 && answer.json.members != nil, "\(answer)")
    }

    /// Clears ED and sets AT in the byte after the hash of the RP ID, and leaves any extension data in place.
    private func rewritingFlags(of signed: SignedRegistration) -> SignedRegistration {
        var signed = signed
        guard let key = signed.attestationObject.firstRange(of: CBOR.text("authData").encoded) else { return signed }
        let lengthSize = signed.attestationObject[key.upperBound] == 0x58 ? 1 : 2
        let flags = key.upperBound + 1 + lengthSize + 32
        signed.attestationObject[flags] = signed.attestationObject[flags] & 0x7f | 0x40
        return signed
    }
}
