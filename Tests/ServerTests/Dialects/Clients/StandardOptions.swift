import Harness

/// `{"publicKey": options}`, with the members that the hanko and api apps' models insist on.
enum StandardOptions {
    struct User: Decodable {
        let id: String
        let name: String
        let displayName: String
    }

    private struct Wrapped<Options: Decodable>: Decodable {
        let publicKey: Options
    }

    private struct Creation: Decodable {
        let challenge: String
        let user: User
        let attestation: String?
        let authenticatorSelection: Verification?
    }

    private struct Verification: Decodable {
        let userVerification: String?
    }

    private struct Request: Decodable {
        let challenge: String
        let userVerification: String?
    }

    static func readCreation(_ answer: HTTPResponse) throws -> Prompt {
        let options = try answer.decoded(as: Wrapped<Creation>.self).publicKey
        let handle = try options.user.id.decodedAsBase64URL()
        return Prompt(
            challenge: try options.challenge.decodedAsBase64URL(), userHandle: handle,
            userID: String(decoding: handle, as: UTF8.self))
    }

    static func readRequest(_ answer: HTTPResponse) throws -> Prompt {
        Prompt(challenge: try answer.decoded(as: Wrapped<Request>.self).publicKey.challenge.decodedAsBase64URL())
    }
}

/// A client that gets the standard options.
protocol StandardOptionsScript: ClientScript {}

extension StandardOptionsScript {
    func readSignUp(_ answer: HTTPResponse) throws -> Prompt { try StandardOptions.readCreation(answer) }
    func readSignIn(_ answer: HTTPResponse) throws -> Prompt { try StandardOptions.readRequest(answer) }
}
