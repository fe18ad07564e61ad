import Browser
import Harness
import LatchkeyWire
import Testing

extension InChromium {
    struct ModuleExtensionTests {
        /// Makes `latchkey`, and records each request's body in `sent`.
        private static let setUp: String = """
            const { Latchkey } = await import("/latchkey/latchkey.js");
            window.latchkey = new Latchkey();
            window.sent = [];
            const send = fetch;
            window.fetch = (url, request) => (sent.push(request.body), send(url, request));
            """

        @Test func passesPRFThroughAndKeepsAnUpgradeSilent() throws {
            let (site, browser) = (try Stack(), try Browser())
            let device = try VirtualAuthenticator(in: browser, extensions: ["prf"])
            let backend = try site.backend()
            func grant(conditional: Bool = false) throws -> String {
                try #require(try backend.grant(for: "17", conditional: conditional)["grant"]?.string)
            }
            try browser.open(site.origin + "/recover")
            try browser.run(Self.setUp)

            let derived = try browser.run(
                """
                const extensions = { prf: { eval: { first: new TextEncoder().encode("salt") } } };
                const made = await latchkey.enroll(arguments[0], { extensions });
                sent.push(JSON.stringify(made));
                const results = [
                  (await latchkey.signInForTicket("a", { extensions })).extensionResults,
                  (await latchkey.autofillForTicket("a", undefined, { extensions })).extensionResults,
                  (await latchkey.signIn(undefined, { extensions })).extensionResults,
                  (await latchkey.confirm({ extensions })).extensionResults,
                ];
                await latchkey.autofill(undefined, { extensions, onResults: (each) => results.push(each) });
                const keys = results.map(({ prf }) => new Uint8Array(prf.results.first).toBase64({ alphabet: "base64url" }));
                return { enabled: made.extensionResults.prf.enabled, keys, sent: sent.join() };
                """, try grant())
            let keys = derived["keys"]?.array?.compactMap(\.string) ?? []
            #expect(derived["enabled"]?.bool == true && keys.count == 5 && Set(keys).count == 1)
            let (sent, key) = (try #require(derived["sent"]?.string), try #require(keys.first))
            #expect(key.count == 44 && sent.contains("signature"))
            #expect(!sent.contains(key.prefix(20)) && !sent.contains(#""prf""#))

            // Chromium's own conditional create has no saved password to go by here. A ceremony must not wait for it.
            let declined = try browser.run(
                """
                const create = navigator.credentials.create.bind(navigator.credentials);
                const asked = new Promise((resolve) => {
                  navigator.credentials.create = (request) => (resolve(request.mediation), create(request));
                });
                PublicKeyCredential.getClientCapabilities = async () => ({ conditionalCreate: true });
                const upgrade = latchkey.upgrade(arguments[0]);
                const outcomes = [await asked, typeof (await latchkey.approve("a")).ticket, await upgrade];
                outcomes.push(await latchkey.upgrade("a wrong grant"), await latchkey.upgrade(() => Promise.reject()));
                delete PublicKeyCredential.getClientCapabilities;
                outcomes.push(await latchkey.upgrade(() => outcomes.push("a grant was fetched")));
                return JSON.stringify(outcomes);
                """, try grant(conditional: true))
            #expect(declined.string == #"["conditional","string",null,null,null,null]"#)
            #expect(try device.passkeys().count == 1)
            #expect(try browser.problems() == [])
        }
    }
}
