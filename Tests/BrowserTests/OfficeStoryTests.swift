import Browser
import Foundation
import Harness
import LatchkeyWire
import Settings
import Testing

extension InChromium {
    /// An administrator's first week, with no command after the first invitation.
    final class OfficeStoryTests {
        private let folder: TemporaryFolder
        private let visitor: Visitor
        private var browser: Browser { visitor.browser }
        private var site: Stack { visitor.site }

        init() throws {
            folder = try TemporaryFolder()
            let settings: [Key: String] = [
                .rpName: "Acme", .accounts: "staff", .adminGroup: "admin", .signup: "invite",
            ]
            visitor = try Visitor(to: Stack(settings.merging(Stack.providerSettings(in: folder)) { $1 }))
            try browser.saveDownloads(in: folder.path)
            try browser.open(site.latchkey("invite", "--username", "ada", "--admin").checked().trimmed)
            try visitor.press("Create account", toSee: "Signed in as ada")
            try visitor.open("latchkey/admin")
        }

        @Test func onboardsConnectsOffboardsAndExports() throws {
            try browser.wait(for: "Add a second passkey")
            try visitor.inspect("office-first-page")
            try onboard()
            try changeAnInvitation()
            try connectApps()
            try offboard()
            try exportADaysSignIns()
        }

        private func onboard() throws {
            let given = ["Anna", "Björn", "Chen", "Dara", "Emil", "Fatima", "Gus", "Hana"]
            let rows = ["Okafor", "Silva", "Tanaka", "Weber", "Young"].flatMap { family in
                given.map { name in
                    let username = "\(name).\(family)".lowercased()
                    let groups = family == "Silva" ? "staff, finance" : "staff"
                    return "\(username);\(name) \(family);\(username)@example.com;\(groups)\r\n"
                }
            }
            let file = "\u{feff}New colleagues;;;\r\n;;;\r\nUsername;Name;Email;Groups\r\n" + rows.joined()
            try browser.press("Invite colleagues")
            try browser.choose(folder.write("wrong.csv", file + "ada;;;\r\n"), for: "CSV file")
            try browser.wait(for: "1 row has a problem.")
            #expect(try browser.texts("#file-preview tbody .tick").first == "44")
            try visitor.inspect("office-preview")
            try browser.choose(folder.write("people.csv", file), for: "CSV file")
            try browser.press("Invite them all")
            for group in ["finance", "staff"] {
                try browser.wait(for: "Make a new group “\(group)”?")
                try browser.press("Make the group")
            }
            try browser.press("Download the links")
            let links = try download("invitations").dropFirst().compactMap { $0.firstMatch(of: /#grant=([^,]+)/)?.1 }
            try #require(links.count == 40)
            for grant in links.dropLast() { try App(site, .token).register("createUser", ["grant": String(grant)]) }
        }

        private func changeAnInvitation() throws {
            try visitor.open("latchkey/admin?view=people&state=invited")
            try visitor.press("hana.young", toSee: "Edit the invitation")
            try browser.run(##"document.querySelector("#invite-groups").value = ''"##)
            try browser.type("finance" + Keys.enter, into: "Groups")
            try browser.wait(for: "Its link still works.")
            try browser.press("Edit hana.young")
            try visitor.press("Save with a new link", toSee: "#grant=")
            #expect(try site.sql("SELECT invited_groups FROM usergrant") == [["finance"]])
        }

        private func connectApps() throws {
            try browser.press("Apps")
            try browser.press("Add an app")
            try browser.type("Ledger", into: "Name")
            try browser.type("https://ledger.example.com/callback", into: "Redirect URIs")
            try browser.type("finanse" + Keys.enter, into: "Groups that can enter")
            try browser.wait(for: "Did you mean “finance”?")
            try browser.press("Cancel")
            try browser.wait("the dialog to close") { try browser.texts("[aria-disabled]").isEmpty }
            try browser.run(##"document.querySelector("#app-groups").value = ''"##)
            try browser.type("finance", into: "Groups that can enter")
            try visitor.press("Register the app", toSee: "Copy the secret now")
            let id = try #require(try browser.texts("#app-values code").first)
            try visitor.open("latchkey/oidc/authorize?client_id=\(id)&redirect_uri=https://ledger.example.com/wrong")
            _ = try browser.problems()
            try visitor.open("latchkey/admin?view=app&id=\(id)")
            try browser.wait(for: "Received: https://ledger.example.com/wrong")
            try visitor.press("New secret", toSee: "Replace the secret of Ledger?")
            try visitor.press("Replace the secret", toSee: "Copy the secret now")
            try browser.wait(for: "hana.silva")
            try visitor.inspect("office-app")
            try browser.press("Export as CSV")
            #expect(try download("access").count == 9)

            try browser.press("Apps")
            try browser.press("Add an app")
            try browser.type("Wiki" + Keys.tab + "The g", into: "Name")
            try browser.type("https://wiki.example.com", into: "Address to gate")
            try browser.type("staff", into: "Groups that can enter")
            try visitor.inspect("office-new-app")
            try visitor.press("Register the app", toSee: "/.latchkey/forward/")
            try browser.run(##"document.querySelector("#app-groups").value = '*'"##)
            try visitor.press("Save", toSee: "Every account")
            let stored = try site.sql("SELECT group_names, url FROM app WHERE gate_host = 'wiki.example.com'")
            #expect(stored == [["*", "NULL"]])
        }

        private func offboard() throws {
            try browser.press("People")
            try browser.wait("everyone") { try browser.texts("#people .title").count == 40 }
            try visitor.inspect("office-people")
            try browser.type("weber" + Keys.enter, into: "Name or email")
            try browser.wait("one family") { try browser.texts("#people .title").count == 8 }
            try browser.run(##"document.querySelector("#select-all").focus()"##)
            try browser.type(" ")
            try browser.wait(for: "8 selected")
            try visitor.inspect("office-selection")
            try browser.type("finance" + Keys.enter, into: "Group")
            try browser.wait("the new members") { try browser.texts("#people .group").count == 16 }
            try browser.run(
                ##"visible("#people tbody tr").find((row) => row.innerText.includes("anna")).querySelector("input").click()"##
            )
            try visitor.press("Disable", toSee: "Disable 1 account?")
            try visitor.press("Disable", toSee: "Disabled. Each")

            try visitor.press("gus.weber", toSee: "Can open")
            #expect(try browser.texts("#open-apps .title") == ["Ledger", "Wiki"])
            try browser.press("Leaving")
            try visitor.press("End access", toSee: "No app admits this account.")
            let disabled = try site.sql("SELECT username FROM user WHERE disabled ORDER BY username")
            #expect(disabled == [["anna.weber"], ["gus.weber"]])
        }

        private func exportADaysSignIns() throws {
            try site.sql(
                """
                INSERT INTO event (at, action, anonymous, user_id)
                SELECT TIMESTAMP '2026-02-28 12:00:00' + INTERVAL seq * 3 DAY, 'sign_in', FALSE, id
                FROM user JOIN seq_0_to_2 WHERE username LIKE '%.silva'
                """)
            try visitor.open("latchkey/admin?view=events&action=sign_in&from=2026-03-03&to=2026-03-03")
            try browser.wait("the day's sign-ins") { try browser.texts("#events li").count == 8 }
            try visitor.inspect("office-events")
            try browser.press("Export as CSV")
            let rows = try download("events").dropFirst()
            #expect(rows.count == 8 && rows.allSatisfy { $0.hasPrefix("2026-03-03T12:00:00Z,sign_in,") })
        }

        private func download(_ name: String) throws -> [String] {
            try browser.wait("\(name).csv") { folder.read(name + ".csv").hasSuffix("\r\n") }
            return folder.read(name + ".csv").components(separatedBy: "\r\n").dropLast()
        }
    }
}
