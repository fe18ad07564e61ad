import Foundation
import Harness
import LatchkeyWire
import PasskeyVerifier
import Settings
import SoftwareAuthenticator
import Testing

enum ScriptedClient: CaseIterable, Sendable {
    case operations, vaporIOS, vaporAndroid, hankoWeb, hankoIOS, express, api

    static let dialects: [ScriptedClient] = allCases.filter { $0 != .operations }

    var script: any ClientScript {
        switch self {
        case .operations: OperationsScript()
        case .vaporIOS, .vaporAndroid: VaporScript(isAndroid: self == .vaporAndroid)
        case .hankoWeb, .hankoIOS: HankoScript(isWeb: self == .hankoWeb)
        case .express: ExpressScript()
        case .api: APIScript()
        }
    }

    var isVapor: Bool { self == .vaporIOS || self == .vaporAndroid }
    var isBrowser: Bool { self == .operations || self == .hankoWeb }
    var namesUserAtSignIn: Bool { isVapor || self == .operations || self == .api }
}

/// One installation of a client, with a user who has a name and a passkey.
struct ScriptedDevice: Sendable {
    let client: ScriptedClient
    let stack: Stack
    var name: String = "user-" + UUID().uuidString
    var passkey: Passkey
    /// Sent with every request.
    var headers: [String: String] = [:]
    private(set) var http: HTTPClient

    init(_ client: ScriptedClient, on stack: Stack? = nil) throws {
        let stack = try stack ?? SharedStack.current
        (self.client, self.stack, http) = (client, stack, stack.client())
        let appOrigin = client == .vaporAndroid ? SharedStack.androidOrigin : "https://localhost"
        passkey = Passkey(rpID: "localhost", origin: client.isBrowser ? stack.origin : appOrigin)
        // Its base64 needs padding, and both of the characters in which the alphabets differ.
        passkey.id.replaceSubrange(..<3, with: [0xfb, 0xef, 0xff])
    }

    /// The same user and passkey in another installation, which has no cookies yet.
    func moved(to client: ScriptedClient) throws -> ScriptedDevice {
        var other = try ScriptedDevice(client, on: stack)
        let origin = other.passkey.origin
        (other.name, other.passkey) = (name, passkey)
        other.passkey.origin = origin
        return other
    }

    func send(_ request: ScriptedRequest) throws -> HTTPResponse {
        var headers = self.headers
        if request.body != nil { headers["Content-Type"] = request.contentType }
        if client.isVapor { headers["Cookie"] = "" }
        if client.isBrowser, request.method != "GET" { headers["Origin"] = headers["Origin"] ?? stack.origin }
        if client == .operations { headers["Accept"] = "application/json" }
        // Apple's and Android's JSON writers escape slashes.
        let text = request.body.map { client.isBrowser ? $0.text : $0.text.replacing("/", with: #"\/"#) }
        let body = text.map { Array($0.utf8) } ?? (request.method == "GET" ? nil : [])
        return try http.send(request.method, request.target, headers: headers, body: body)
    }

    func beginSignUp() throws -> Prompt {
        try client.script.readSignUp(send(client.script.beginSignUp(as: name)))
    }

    func beginSignIn() throws -> Prompt {
        try client.script.readSignIn(send(client.script.beginSignIn(as: name)))
    }

    /// The request that finishes a sign-up, which is begun here unless there is a `prompt`.
    func registration(
        for prompt: Prompt? = nil, _ spoil: (inout RegistrationDraft) -> Void = { _ in }
    ) throws -> ScriptedRequest {
        let prompt = try prompt ?? beginSignUp()
        let signed = passkey.registration(challenge: prompt.challenge).signed(after: spoil)
        return client.script.finishSignUp(signed, after: prompt)
    }

    /// The request that finishes a sign-in, which is begun here unless there is a `prompt`.
    func assertion(
        for prompt: Prompt? = nil, _ spoil: (inout AssertionDraft) -> Void = { _ in }
    ) throws -> ScriptedRequest {
        let signed = passkey.assertion(challenge: try (prompt ?? beginSignIn()).challenge).signed(after: spoil)
        return try client.script.finishSignIn(signed, as: name)
    }

    @discardableResult
    mutating func signUp(_ alter: (inout RegistrationDraft) -> Void = { _ in }) throws -> HTTPResponse {
        let prompt = try beginSignUp()
        passkey.userHandle = prompt.userHandle
        return try finish(registration(for: prompt, alter))
    }

    @discardableResult
    func signIn(_ alter: (inout AssertionDraft) -> Void = { _ in }) throws -> HTTPResponse {
        try finish(assertion(alter))
    }

    /// Sends a finish that must succeed.
    @discardableResult
    func finish(_ request: ScriptedRequest) throws -> HTTPResponse {
        let answer = try send(request)
        try client.script.readFinish(answer, as: name)
        return answer
    }

    /// The name of the account that a finish's token opens, beside this device's cookies.
    func owner(ofTokenIn answer: HTTPResponse) throws -> String? {
        let token = try #require(answer.json["bearerToken"]?.string, "\(answer)")
        let headers = ["Authorization": "Bearer \(token)"]
        return try http.get(stack.settings.basePath + "?operation=readUser", headers: headers).json["username"]?.string
    }

    /// Checks for a refusal in this client's terms, with nothing in it that signs anyone in.
    func expectRefusal(
        _ answer: HTTPResponse, _ status: Int, _ code: String, at location: SourceLocation = #_sourceLocation
    ) {
        let seen = [
            "\(answer.status)", answer.code, answer.json["status"]?.string, answer.json["bearerToken"]?.string,
            answer.headers(named: "Set-Cookie").first { $0.contains("latchkey_session") },
        ]
        let expected = client == .express ? ["200", code, "failed", nil, nil] : ["\(status)", code, nil, nil, nil]
        #expect(seen == expected, "\(answer)", sourceLocation: location)
        #expect(answer.json[client == .express ? "message" : "error"]?.string != nil, sourceLocation: location)
    }
}

extension ScriptedDevice {
    static func signedUp(_ client: ScriptedClient, on stack: Stack? = nil) throws -> ScriptedDevice {
        var device = try ScriptedDevice(client, on: stack)
        try device.signUp()
        return device
    }
}
