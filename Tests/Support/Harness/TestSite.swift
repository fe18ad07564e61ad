import LatchkeyWire
import SoftwareAuthenticator

/// A site with its own users: its backend, and a page at its origin.
package struct TestSite: Sendable {
    package let stack: Stack
    package let name: String
    package let origin: String
    package let rpID: String
    package let clientID: String
    package let backend: App

    /// By default it is `https://NAME.test`.
    package init(_ name: String, on stack: Stack, host: String? = nil, rpID: String? = nil) throws {
        let host = host ?? "\(name).test"
        (self.stack, self.name, self.origin, self.rpID) = (stack, name, "https://" + host, rpID ?? host)
        let action = name == "default" ? "update" : "add"
        let printed = try stack.latchkey("apps", action, name, "--site", origin, "--rp-id", self.rpID, "--json")
        clientID = try JSON(parsing: Array(printed.checked().utf8))["clientId"]?.string ?? ""
        backend = try stack.backend(named: name + "-key", of: name)
    }

    /// Calls an operation as the site's page.
    package func call(_ operation: String, _ body: JSON) throws -> HTTPResponse {
        try App(stack, .token).call(operation, body, headers: ["Origin": origin])
    }

    package func begin(_ operation: String, _ body: JSON) throws -> App.Options {
        let answer = try call(operation, body)
        guard let options = answer.json["publicKey"] else { throw HarnessError("\(operation) answered \(answer)") }
        return App.Options(json: options)
    }

    package func enroll(_ externalID: String, named username: String = "ada") throws -> Passkey {
        let names: JSON = ["externalId": externalID, "username": username, "email": "\(username)@example.test"]
        let options = try begin("addPasskey", ["grant": try backend.succeed("enroll", names)["grant"]])
        let passkey = Passkey(rpID: rpID, origin: origin, userHandle: options.userHandle)
        let answer = try call("addPasskey", passkey.registration(challenge: options.challenge).signed().json)
        guard answer.status == 200 else { throw HarnessError("addPasskey answered \(answer)") }
        return passkey
    }

    /// Both steps of a sign-in for a ticket, with the context `nonce`.
    package func signIn(with passkey: Passkey, username: String? = nil) throws -> HTTPResponse {
        let options = try begin("login", ["session": "ticket", "context": "nonce", "username": username])
        return try call("login", passkey.assertion(challenge: options.challenge).signed().json.with("context", "nonce"))
    }

    package func redeem(_ signIn: HTTPResponse) throws -> HTTPResponse {
        guard let ticket = signIn.json["ticket"] else { throw HarnessError("login answered \(signIn)") }
        return try backend.call("redeem", ["ticket": ticket, "context": "nonce"])
    }

    /// The external id that the site's backend learns when this passkey signs in.
    package func user(of passkey: Passkey, username: String? = nil) throws -> String? {
        try redeem(signIn(with: passkey, username: username)).json["externalId"]?.string
    }
}

extension Passkey {
    /// The same key, in the hands of someone who signs for whatever they like.
    package func signing(for rpID: String, at origin: String) -> Passkey {
        var copy = self
        (copy.rpID, copy.origin) = (rpID, origin)
        return copy
    }
}
