import Browser
import Harness
import LatchkeyWire
import Testing

/// Someone who visits the example, with a browser and a device of their own.
struct Customer {
    /// A virtual authenticator answers autofill unasked, so autofill is off until `localStorage` turns it on. Only a
    /// real password manager upgrades, so one is imitated: it makes a passkey, and clears the UP and UV flags.
    private static let passwordManager: String = """
        PublicKeyCredential.isConditionalMediationAvailable = async () => "autofills" in localStorage;
        PublicKeyCredential.getClientCapabilities = async () => ({ conditionalCreate: "upgrades" in localStorage });
        const create = navigator.credentials.create.bind(navigator.credentials);
        navigator.credentials.create = async ({ mediation, publicKey }) => {
          const made = await create({ publicKey });
          if (mediation !== "conditional") return made;
          const object = new Uint8Array(made.response.attestationObject);
          object[object.length - made.response.getAuthenticatorData().byteLength + 32] &= ~5;
          return { rawId: made.rawId, response: { clientDataJSON: made.response.clientDataJSON, attestationObject: object } };
        };
        const send = fetch;
        window.fetch = async (url, request) => {
          const response = await send(url, request);
          if (`${request?.body}`.includes("attestationObject")) window.upgraded = response.ok;
          return response;
        };
        """

    let browser: Browser
    let device: VirtualAuthenticator
    var address: String

    init(at address: String, browser: Browser) throws {
        self.browser = browser
        device = try VirtualAuthenticator(in: browser)
        self.address = address
        try browser.inject(Self.passwordManager)
    }

    func open(_ query: String = "") throws { try browser.open(address + query) }

    func press(_ label: String, toSee words: String) throws {
        try browser.press(label)
        try browser.wait(for: words)
    }

    func signIn(withPasswordOf name: String) throws {
        try browser.type(name, into: "Name")
        try browser.type("\(name)-password", into: "Password")
        try press("Sign in", toSee: "Hello, \(name).")
    }

    func sessionID() throws -> String { try #require(try browser.cookies()["PHPSESSID"]) }

    func context() throws -> String {
        try #require(try browser.run(#"return document.querySelector("[data-context]").dataset.context"#).string)
    }

    func ticket(for context: String) throws -> String {
        let script = """
            const { Latchkey } = await import(new URL("latchkey.js", document.scripts[0].src));
            return (await new Latchkey().approve(arguments[0])).ticket;
            """
        return try #require(try browser.run(script, context).string)
    }

    /// Posts a form from the open page, and gives the status and the text of the answer.
    func post(_ action: String, _ ticket: String, to target: String = "") throws -> String {
        let script = """
            const body = new URLSearchParams({ do: arguments[0], ticket: arguments[1] });
            const response = await fetch(arguments[2], { method: "POST", body });
            return `${response.status} ${await response.text()}`;
            """
        return try browser.run(script, action, ticket, target).string ?? ""
    }
}
