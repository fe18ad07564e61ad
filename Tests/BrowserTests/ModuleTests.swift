import Browser
import Harness
import LatchkeyWire
import Posix
import Testing

extension InChromium {
    struct ModuleTests {
        /// What password managers hand back in place of a real credential.
        private static let lookAlikes: [String: String] = [
            "toJSON and the optional members throw": """
            (real) => ({
              rawId: real.rawId, toJSON: fail, getClientExtensionResults: fail, get id() { fail(); },
              response: new Proxy(real.response, {
                get: (response, name) => (["getTransports", "userHandle"].includes(name) ? fail() : response[name]),
              }),
            })
            """,
            "every getter throws": """
            (real) => ({ toJSON: () => real.toJSON(), get id() { fail(); }, get rawId() { fail(); },
              get response() { fail(); } })
            """,
        ]

        @Test(arguments: lookAlikes.keys.sorted())
        func acceptsACredentialWhose(quirk: String) throws {
            let visitor = try Visitor(to: Stack())
            try visitor.browser.inject(
                """
                const fail = () => { throw new TypeError("Illegal invocation"); };
                for (const method of ["create", "get"]) {
                  const ask = navigator.credentials[method].bind(navigator.credentials);
                  navigator.credentials[method] = (request) => ask(request).then(\(try #require(Self.lookAlikes[quirk])));
                }
                """)
            try visitor.open()
            try visitor.createAccount("alice")
            try visitor.signOut()
            try visitor.press("Sign in", toSee: "Signed in as alice")
            #expect(try visitor.browser.problems() == [])
        }

        @Test func makesADeviceForgetOnlyAPasskeyWhoseDeletionIsOnRecord() throws {
            let visitor = try Visitor(named: "alice", on: Stack())
            try visitor.open("account")
            try visitor.browser.wait(for: "Passkeys")
            let removed = try visitor.changeDevice()
            try visitor.press("Add a passkey", toSee: "Passkey added.")
            try visitor.browser.press("Remove Passkey")
            try visitor.press("Remove passkey", toSee: "Passkey removed.")
            try visitor.signOut()

            // As after restoring a backup from before the passkey was made.
            try visitor.site.sql("DELETE FROM usercredential")
            try visitor.press("Sign in", toSee: "That passkey does not belong to an account here.")
            #expect(try visitor.changeDevice().count == 1)

            try visitor.open("recover")
            try visitor.device.add(removed)
            try visitor.open()
            try visitor.browser.wait(for: "That passkey was removed from its account.")
            try visitor.browser.wait("the device to forget") { try visitor.device.passkeys().isEmpty }
        }

        @Test func tellsADeviceOfAPasskeyRemovedElsewhereButNotOfOneThatABackupLacks() throws {
            let visitor = try Visitor(named: "alice", on: Stack())
            try visitor.press("Manage account", toSee: "Passkeys")
            try visitor.changeDevice()
            try visitor.press("Add a passkey", toSee: "Passkey added.")
            try visitor.site.sql(
                """
                CREATE TABLE newer SELECT * FROM usercredential ORDER BY id DESC LIMIT 1;
                DELETE FROM usercredential ORDER BY id DESC LIMIT 1; UPDATE user SET display_name = 'Restored'
                """)
            try visitor.browser.reload()
            // The name is the last thing that the device is told.
            try visitor.browser.wait("the new name") {
                try visitor.device.passkeys().first?["userDisplayName"]?.string == "Restored"
            }

            try visitor.site.sql("INSERT INTO usercredential SELECT * FROM newer")
            let id = try #require(try visitor.site.value("SELECT credential_id FROM newer"))
            try visitor.site.latchkey("users", "remove-passkey", "alice", "--", id).checked()
            try visitor.browser.reload()
            try visitor.browser.wait("the device to forget") { try visitor.device.passkeys().isEmpty }
        }

        @Test func anAppThatKnowsTheAccountsIDCannotMakeTheDeviceDropItsPasskey() throws {
            let visitor = try Visitor(named: "alice", on: Stack())
            let signal = """
                await PublicKeyCredential.signalAllAcceptedCredentials(
                  { rpId: "localhost", userId: arguments[0], allAcceptedCredentialIds: [] });
                """
            let id = try #require(try visitor.site.value("SELECT id FROM user"))
            try visitor.browser.run(signal, Base64.url(Array(id.utf8)))
            #expect(try visitor.device.passkeys().count == 1)
            try visitor.browser.run(signal, try visitor.site.value("SELECT imported_handle FROM user") ?? "")
            try visitor.browser.wait("the true handle to work") { try visitor.device.passkeys().isEmpty }
        }

        @Test func aTokenSessionConfirmsByItselfBeforeDeletingTheAccount() throws {
            let visitor = try Visitor(named: "alice", on: Stack())
            try visitor.browser.run(
                """
                const { Latchkey } = await import("/latchkey/latchkey.js");
                window.client = new Latchkey({ session: "token" });
                await client.signIn();
                """)
            try visitor.site.ageSessions()
            try visitor.browser.run("await client.deleteAccount()")
            #expect(try visitor.site.count("user") == 0 && visitor.site.count("event WHERE action = 'confirm'") == 1)
        }

        @Test func finishesCeremoniesBegunAtOnceWithNoCookie() throws {
            let visitor = try Visitor(to: Stack())
            try visitor.open("recover")
            // Two clients in one page stand for two tabs, so their requests to the device have to take turns.
            let accounts = try visitor.browser.run(
                """
                const create = navigator.credentials.create.bind(navigator.credentials);
                navigator.credentials.create = (request) => navigator.locks.request("device", () => create(request));
                const { Latchkey } = await import("/latchkey/latchkey.js");
                return Promise.all(["alice", "bob"].map((username) => new Latchkey().createAccount({ username })));
                """)
            #expect(accounts.array?.compactMap { $0["userId"] }.count == 2)
        }

        @Test func runsTheDocumentedExample() throws {
            let visitor = try Visitor(named: "alice", on: Stack())
            try visitor.signOut()
            let manual = String(
                decoding: try Files.read(Programs.checkout + "/docs/reference/javascript.md", limit: .max),
                as: UTF8.self)
            for (language, file) in [("html", "index.html"), ("js", "sign-in.js")] {
                let block = try #require(manual.split(separator: "```").first { $0.hasPrefix(language + "\n") })
                try visitor.site.folder.write("www/own/\(file)", String(block.dropFirst(language.count)))
            }
            try visitor.open("own/")
            try visitor.browser.wait(for: "Hello, alice")

            let answer = try visitor.browser.run(
                #"return import("/latchkey/latchkey.js").then(({ Latchkey }) => new Latchkey().signIn("alice"))"#)
            #expect(answer["userId"] != nil)
            #expect(answer["bearerToken"] == nil)
        }
    }
}
