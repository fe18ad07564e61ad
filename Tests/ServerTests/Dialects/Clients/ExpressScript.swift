import Harness
import LatchkeyWire
import SoftwareAuthenticator
import Testing

/// The iOS app of the Express tutorial. It signs the text of the challenge, and its user ids are integers.
struct ExpressScript: ClientScript {
    private struct Begun: Decodable {
        struct Party: Decodable {
            let name: String
        }

        struct User: Decodable {
            let id: Int
            let username: String
        }

        let status: String
        let challenge: String
        let rp: Party
        let user: User?
    }

    func beginSignUp(as name: String) -> ScriptedRequest {
        ScriptedRequest("POST", "/register", ["username": name])
    }

    func readSignUp(_ answer: HTTPResponse) throws -> Prompt {
        let id = String(try #require(try answer.decoded(as: Begun.self).user).id)
        return Prompt(challenge: try readSignIn(answer).challenge, userHandle: Array(id.utf8), userID: id)
    }

    func finishSignUp(_ signed: SignedRegistration, after prompt: Prompt) -> ScriptedRequest {
        var body = signed.flatJSON
        body["credentialID"] = .string(Base64.standard(signed.id))
        return ScriptedRequest("POST", "/finish", body)
    }

    func beginSignIn(as name: String) -> ScriptedRequest {
        ScriptedRequest("POST", "/challenge")
    }

    func readSignIn(_ answer: HTTPResponse) throws -> Prompt {
        let begun = try answer.decoded(as: Begun.self)
        try #require(begun.status == "success" && begun.rp.name == "localhost", "\(answer)")
        return Prompt(challenge: Array(begun.challenge.utf8))
    }

    func finishSignIn(_ signed: SignedAssertion, as name: String) throws -> ScriptedRequest {
        var body = signed.flatJSON
        (body["credentialID"], body["credentialId"], body["userHandle"]) = (body["credentialId"], nil, nil)
        if let handle = signed.userHandle {
            body["userID"] = try #require(Int(String(decoding: handle, as: UTF8.self)), "The app would crash.").json
        }
        return ScriptedRequest("POST", "/finish", body)
    }

    func readFinish(_ answer: HTTPResponse, as name: String) throws {
        try #require(answer.status == 200 && answer.json["status"]?.string == "success", "\(answer)")
    }
}
