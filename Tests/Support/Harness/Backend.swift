import LatchkeyWire
import SoftwareAuthenticator

extension Stack {
    /// A client that sends a new key and no `Origin`, as a site's own server does.
    package func backend(
        named name: String = "site", role: String = "backend", group: String? = nil, of site: String = "default"
    ) throws -> App {
        let options = (group.map { ["--group", $0] } ?? []) + (role == "backend" ? ["--app", site] : [])
        let printed = try Programs.run(
            [Programs.latchkey, "keys", "add", name, "--role", role, "--json", "--config", configuration] + options)
        let app = App(self, .token)
        app.token = try JSON(parsing: Array(printed.checked().utf8))["key"]?.string
        return app
    }
}

extension App {
    /// As a backend, gets a grant, and gives the arguments with which `addPasskey` begins.
    package func grant(for externalID: String, conditional: Bool = false) throws -> JSON {
        ["grant": try succeed("enroll", ["externalId": externalID, "conditional": conditional])["grant"]]
    }

    /// As a backend, has a new client add a passkey to a managed account.
    package func enroll(_ externalID: String) throws -> Passkey {
        try App(stack, .token).register("addPasskey", try grant(for: externalID))
    }

    /// Begins a sign-in for a ticket, and gives the body that would finish it.
    package func ticketAssertion(
        by passkey: Passkey, context: String, username: String? = nil,
        spoil: (inout AssertionDraft) -> Void = { _ in }
    ) throws -> JSON {
        let begun = try succeed("login", ["session": "ticket", "context": context, "username": username])
        let challenge = Options(json: begun["publicKey"] ?? .null).challenge
        var body = passkey.assertion(challenge: challenge).signed(after: spoil).json
        body["context"] = .string(context)
        return body
    }

    /// Signs in for a ticket, and gives the arguments with which `redeem` would take it.
    package func ticket(by passkey: Passkey, context: String = "nonce") throws -> JSON {
        [
            "ticket": try succeed("login", try ticketAssertion(by: passkey, context: context))["ticket"],
            "context": context,
        ]
    }
}

extension JSON {
    /// A copy of an object with one member set.
    package func with(_ name: String, _ value: some JSONConvertible) -> JSON {
        var copy = self
        copy[name] = value.json
        return copy
    }
}
