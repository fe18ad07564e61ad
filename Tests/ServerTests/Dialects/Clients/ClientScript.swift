import Foundation
import Harness
import LatchkeyWire
import SoftwareAuthenticator
import Testing

/// What one client puts on the wire, and how it reads the answers. A reader throws wherever the client would fail.
protocol ClientScript: Sendable {
    func beginSignUp(as name: String) -> ScriptedRequest
    func readSignUp(_ answer: HTTPResponse) throws -> Prompt
    func finishSignUp(_ signed: SignedRegistration, after prompt: Prompt) -> ScriptedRequest
    /// A client that cannot name a user ignores the name.
    func beginSignIn(as name: String) -> ScriptedRequest
    func readSignIn(_ answer: HTTPResponse) throws -> Prompt
    func finishSignIn(_ signed: SignedAssertion, as name: String) throws -> ScriptedRequest
    func readFinish(_ answer: HTTPResponse, as name: String) throws
}

extension ClientScript {
    func readFinish(_ answer: HTTPResponse, as name: String) throws {
        try #require(answer.status == 200, "\(answer)")
    }
}

/// What a client hands to its authenticator, and keeps for the finish.
struct Prompt: Sendable {
    var challenge: [UInt8]
    var userHandle: [UInt8] = []
    var userID: String = ""
}

struct ScriptedRequest: Sendable {
    var method: String
    var target: String
    var body: JSON?
    var contentType: String = "application/json"

    init(_ method: String, _ target: String, _ body: JSON? = nil) {
        (self.method, self.target, self.body) = (method, target, body)
    }

    /// The same request with the value of every member of that name replaced, however deep it lies.
    func replacing(_ name: String, with value: String) -> ScriptedRequest {
        func replace(in json: JSON) -> JSON {
            guard let members = json.members else { return json }
            return .object(
                members.map { JSON.Member($0.name, $0.name == name ? .string(value) : replace(in: $0.value)) })
        }
        var request = self
        request.body = body.map(replace)
        return request
    }
}

extension HTTPResponse {
    /// As an app's `Decodable` model does it: a missing member or another type fails.
    func decoded<Model: Decodable>(as model: Model.Type) throws -> Model {
        try #require(status == 200, "\(self)")
        return try JSONDecoder().decode(model, from: Data(body))
    }
}

extension String {
    /// Apps paste a name into a URL, which leaves `+` and `@` as they are.
    var pastedIntoURL: String { addingPercentEncoding(withAllowedCharacters: .urlQueryAllowed) ?? self }

    /// By Foundation and not by Latchkey's own decoder, which would forgive its encoder's mistakes.
    func decodedAsBase64URL() throws -> [UInt8] {
        try #require(!contains { "+/=".contains($0) }, "\(self) is not unpadded base64url")
        let standard = replacing("-", with: "+").replacing("_", with: "/") + String(repeating: "=", count: -count & 3)
        return Array(try #require(Data(base64Encoded: standard)))
    }
}
