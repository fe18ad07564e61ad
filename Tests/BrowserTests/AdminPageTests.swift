import Browser
import Harness
import LatchkeyWire
import Settings
import Testing

extension InChromium {
    /// One browser plays everyone, with each person's own device plugged in.
    final class AdminPageTests {
        private static let markup: String = #"=1+1"'><i>{{head}}</i><img src=x>"#

        private let secrets: TemporaryFolder
        private let visitor: Visitor
        private var browser: Browser { visitor.browser }
        private var site: Stack { visitor.site }
        private var devices: [String: [JSON]] = [:]
        private var holder: String = ""

        init() throws {
            let settings: [Key: String] = [
                .rpName: "Acme", .basePath: "/auth/", .accounts: "staff", .adminGroup: "admin",
                .helpdeskGroup: "helpdesk",
            ]
            secrets = try TemporaryFolder()
            let provider = try Stack.providerSettings(in: secrets)
            visitor = try Visitor(to: Stack(settings.merging(provider) { $1 }))
            // Twelve days of an erased account's history: 60 attempts to sign in, of which 8 were refused.
            try site.sql(
                """
                INSERT INTO event (at, action, refusal, anonymous)
                SELECT UTC_TIMESTAMP() - INTERVAL 1 + seq * seq % 290 HOUR AS at, 'sign_in',
                    IF(seq % 7, NULL, 'bad_signature'), FALSE
                FROM seq_1_to_60 ORDER BY at
                """)
            try join("ada", by: site.latchkey("invite", "--username", "ada", "--group", "admin").checked().trimmed)
        }

        @Test func invitesHelpsRenamesAndDisablesAndTheEventsNameWhoDidEach() throws {
            try visitor.press("Manage account", toSee: "Administration")
            #expect(try !browser.text().contains("Credo") && !browser.text().contains("Delete my account"))
            #expect(try !browser.text().contains("Make recovery codes"))
            try visitor.inspect("staff-account")
            try visitor.press("Administration", toSee: "Name or email")
            // The page needs no passkey, neither now nor after a reload.
            try browser.reload()
            try browser.wait(for: "Name or email")
            #expect(try site.count("event WHERE action IN ('sign_in', 'confirm') AND user_id IS NOT NULL") == 0)

            try browser.press("Invitations")
            let helpdeskInvitation = try invite("hugo", groups: "helpdesk")
            try browser.type("Erin Ellis", into: "Display name")
            try browser.type("erin@example.com", into: "Email")
            let invitation = try invite("erin", groups: "finance", isNewGroup: true)
            try visitor.inspect("admin-invitations")
            _ = try invite("mistake", groups: "")
            try browser.press("Withdraw mistake")
            try visitor.press("Withdraw", toSee: "Invitation withdrawn.")
            #expect(try browser.texts("#invitations .title") == ["erin", "hugo"])
            try join("hugo", by: helpdeskInvitation)
            try join("erin", by: invitation)
            try visitor.press("Manage account", toSee: "Make recovery codes")
            try visitor.press("Make recovery codes", toSee: "You have 10 recovery codes left.")
            try visitor.open("latchkey/admin")
            try browser.wait(for: "may not administer this site")

            try administer(as: "hugo")
            try visitor.press("ada", toSee: "only an administrator can change the account")
            #expect(try browser.texts("main button") == [])
            try browser.press("People")
            try browser.type("ERIN@" + Keys.enter, into: "Name or email")
            try browser.wait("one match") { try browser.texts("#people .title") == ["erin"] }
            try browser.press("erin")
            try visitor.press("Lost a device", toSee: "erin lost a device")
            try visitor.inspect("admin-lost-device")
            try visitor.press("Secure the account", toSee: "#grant=")
            try visitor.inspect("admin-helpdesk-person")
            #expect(try site.count("usergrant WHERE kind = 'recovery'") == 0)
            let link = try #require(try browser.texts("#person-link .secret").first)

            try browser.press("Sign out")
            try browser.wait(for: "Sign in with a passkey to administer")
            try visitor.inspect("admin-locked")
            try plugIn(deviceOf: "erin")
            try visitor.open()
            try browser.wait(for: "That passkey was removed from its account.")
            try plugIn(deviceOf: "erin's new phone")
            try browser.open(link)
            try visitor.press("Create a passkey", toSee: "Signed in as erin")

            try administer(as: "ada")
            try visitor.inspect("admin-people")
            try visitor.press("erin", toSee: "by hugo")
            try browser.type("hugo" + Keys.enter, into: "Username")
            try browser.wait(for: "That username is taken.")
            try browser.type("erin.fox" + Keys.enter, into: "Username")
            try browser.wait(for: "Profile saved.")
            try browser.type("finanse" + Keys.enter, into: "Group")
            try browser.wait(for: "Did you mean “finance”?")
            try browser.press("Cancel")
            try browser.wait("the dialog to close") { try browser.texts("[aria-disabled]").isEmpty }
            try browser.run(##"document.querySelector("#join-group").reset()"##)
            try browser.type("admin" + Keys.enter, into: "Group")
            try browser.wait(for: "A helpdesk link or invitation opened this account")
            try visitor.inspect("admin-promote")
            try browser.press("Cancel")
            try visitor.inspect("admin-person")
            try browser.press("Leaving")
            try visitor.press("End access", toSee: "Access has ended.")
            #expect(try site.sql("SELECT username FROM user WHERE disabled") == [["erin.fox"]])
            #expect(try site.sql("SELECT name FROM usergroup ORDER BY name") == [["admin"], ["helpdesk"]])

            try visitor.press("All events of this account", toSee: "Events of erin.fox")
            let events = try browser.texts("#events li")
            let acts = [
                "Invited": "ada", "Passkey removal": "hugo", "New link": "hugo", "Renaming": "ada",
                "Account disabled": "ada",
            ]
            for (act, actor) in acts {
                #expect(events.contains { $0.contains(act) && $0.contains("by \(actor)") }, "\(act) in \(events)")
            }
            try visitor.press("Show all", toSee: "The passkey had been removed.")
            try browser.wait("the chart") { try browser.texts("#chart li").count == 14 }
            try visitor.inspect("admin-events")
            try browser.run(##"document.querySelector("#outcome").value = "true""##)
            try browser.press("Filter")
            try browser.wait("only refusals") { try browser.texts("#events li").allSatisfy { $0.contains("Refused") } }
            #expect(try browser.texts("#events li").count { $0.contains("by a deleted account") } == 8)
            try browser.run("history.back()")
            try browser.wait(for: "Account disabled")
        }

        @Test func leavingSaysOfEachAppWhetherItIsClosed() throws {
            try join("bob")
            let (well, down) = (try Inbox(), try Inbox(.status(503)))
            for (name, url) in ["Chat": well.url, "Files": down.url, "Vault": ""] {
                try site.latchkey(
                    "apps", "add", name, "--group=*", "--redirect-uri=https://app.example.test/",
                    "--backchannel-logout-uri", url
                ).checked()
            }
            try site.sql(
                """
                INSERT INTO appsession (session_id, app_id, user_id, signed_in_at)
                SELECT RANDOM_BYTES(16), a.id, u.id, UTC_TIMESTAMP() FROM app a, user u WHERE u.username = 'bob'
                """)
            func waitForStates(_ states: String...) throws {
                try browser.wait("\(states)") { try browser.texts("#app-uses .badge") == states }
            }
            try administer(as: "ada")
            try visitor.press("bob", toSee: "These keep sessions of their own.")
            try browser.press("Leaving")
            try visitor.press("End access", toSee: "may still be signed in to: Files, Vault.")
            try waitForStates("Closed", "Being told", "To be closed by hand")
            try visitor.inspect("admin-leaving")
            try site.sql("UPDATE delivery SET attempts = 60, gives_up_at = due_at - INTERVAL 1 DAY")
            try waitForStates("Closed", "Failed", "To be closed by hand")
            #expect(try !browser.text().contains("Access has ended."))

            down.answer(.status(200))
            try site.latchkey("apps", "update", "Vault", "--backchannel-logout-uri", well.url).checked()
            try browser.press("Broken into")
            try visitor.press(
                "Remove every way in", toSee: "Every passkey, session and recovery code has been removed.")
            try waitForStates("Closed", "Closed", "Closed")
        }

        @Test func aQuestionNeverOutlivesWhatItWasAbout() throws {
            try join("bob")
            try administer(as: "ada")
            try visitor.press("ada", toSee: "All events of this account")
            #expect(try !browser.text().contains("Lost a device"))
            try browser.press("People")
            try visitor.press("bob", toSee: "Lost a device")

            try browser.type("admin" + Keys.enter, into: "Group")
            try browser.wait(for: "Give the account a clean start")
            try site.sql("UPDATE user SET helpdesk_opened_at = UTC_TIMESTAMP() WHERE username = 'bob'")
            try browser.run(##"document.querySelector("dialog").close("yes")"##)
            try browser.wait(for: "A helpdesk link or invitation opened this account")
            try browser.run("history.back()")
            try browser.wait("the dialog to close") { try browser.texts("dialog[open]").isEmpty }
            #expect(try site.count("usergroup") == 1)
        }

        @Test func eachButtonOnAPersonsPageMakesItsChange() throws {
            let invitation = try site.latchkey("invite", "--username", "bob", "--group", "staff").checked().trimmed
            try join("bob", by: invitation)
            let ofBob = "WHERE user_id IN (SELECT id FROM user WHERE username = 'bob')"
            try administer(as: "ada")
            try site.latchkey("test-session", "bob").checked()
            try browser.press("bob")

            try visitor.press("Make a link", toSee: "#grant=")
            try visitor.press("Copy link", toSee: "Copied.")
            #expect(try site.count("usergrant \(ofBob)") == 1 && site.count("usersession \(ofBob)") == 1)
            try visitor.press("Sign out everywhere", toSee: "Signed out everywhere.")
            #expect(try site.count("usergrant \(ofBob)") == 0 && site.count("usersession \(ofBob)") == 0)

            try visitor.press("Remove staff", toSee: "Removed from staff.")
            try browser.type("Büro 2", into: "Group")
            try browser.press("Add to group")
            try visitor.press("Make the group", toSee: "Added to Büro 2.")
            #expect(try site.sql("SELECT name FROM usergroup \(ofBob)") == [["Büro 2"]])
            try browser.type("Builder", into: "Family name")
            try browser.type("bob@example.com", into: "Email")
            try visitor.press("Save profile", toSee: "Profile saved.")
            #expect(
                try site.count("user WHERE account_email = 'bob@example.com' AND account_family_name = 'Builder'") == 1)

            try browser.press("Disable")
            try visitor.press("Disable account", toSee: "Account disabled.")
            #expect(try site.count("user WHERE disabled") == 1)
            try visitor.press("Enable", toSee: "Account enabled.")
            #expect(try site.count("user WHERE disabled") == 0)

            try browser.press("Remove \(try #require(try browser.texts("#passkeys .title").first))")
            try visitor.press("Remove passkey", toSee: "No passkeys.")
            #expect(try site.count("usercredential \(ofBob)") == 0)
            try browser.press("Delete account")
            try visitor.press("Delete for good", toSee: "Account deleted.")
            #expect(try site.sql("SELECT username FROM user") == [["ada"]])

            try browser.press("ada")
            try browser.press("What this person has changed")
            try browser.wait("her own acts") { try browser.texts("#events li").count > 8 }
            #expect(try browser.texts("#events li").allSatisfy { $0.contains("by ada") })
        }

        @Test func theListsSearchShowMoreAndCopy() throws {
            try site.sql(
                """
                INSERT INTO user (id, id_key, username, username_key)
                SELECT CONCAT('p', seq), CONCAT('p', seq), CONCAT('p', seq), CONCAT('p', seq) FROM seq_10_to_64;
                INSERT INTO usergroup SELECT id, id FROM user WHERE username <> 'ada';
                INSERT INTO usergrant (secret_hash, kind, created_at, expires_at)
                SELECT UNHEX(SHA2(seq, 256)), 'invitation', UTC_TIMESTAMP(), UTC_TIMESTAMP() + INTERVAL 1 DAY
                FROM seq_1_to_56
                """)
            try administer(as: "ada")
            for (tab, list) in [("Groups", "#groups"), ("People", "#people"), ("Invitations", "#invitations")] {
                try browser.press(tab)
                try browser.wait("a page of \(list)") { try browser.texts("\(list) .title").count == 50 }
                try browser.press("Show more")
                try browser.wait("all of \(list)") { try browser.texts("\(list) .title").count == 56 }
                #expect(try browser.texts(".more") == [])
            }
            _ = try invite("zoe", groups: "")
            try visitor.press("Copy link", toSee: "Copied.")
            try browser.press("People")
            try browser.type("p6", into: "Name or email")
            try browser.press("Search")
            try browser.wait("the matches") { try browser.texts("#people .title") == (60...64).map { "p\($0)" } }
        }

        @Test func aPromotionWarnsOfTheHelpdeskAndCanKeepThePasskeys() throws {
            try join("bob")
            try site.sql("UPDATE user SET helpdesk_opened_at = UTC_TIMESTAMP() WHERE username = 'bob'")
            try startAdding("bob", to: "helpdesk")
            try browser.wait(for: "A helpdesk link or invitation opened this account")
            try browser.run(##"document.querySelector("dialog input").click()"##)
            try visitor.press("Add to group", toSee: "Added to helpdesk.")
            #expect(try site.count("usercredential") == 2 && site.count("usergroup WHERE name = 'helpdesk'") == 1)
        }

        @Test func anAdministratorWhoJoinsTheHelpdeskIsOfferedNoCleanStart() throws {
            try site.sql("UPDATE user SET helpdesk_opened_at = UTC_TIMESTAMP()")
            try startAdding("ada", to: "helpdesk")
            try browser.wait("the group") { try browser.texts("#memberships .title") == ["admin", "helpdesk"] }
            #expect(try site.count("usercredential") == 1)
        }

        @Test func markupStaysTextInEveryViewAndLanguage() throws {
            let markup = Self.markup
            let invitation = try site.latchkey(
                "invite", "--username", "u" + markup, "--group", "admin", "--group", "staff")
            try join("u" + markup, by: invitation.checked().trimmed)
            try site.latchkey("invite", "--username", "j" + markup).checked()
            let quoted = markup.replacing("'", with: "''")
            try site.sql(
                """
                UPDATE user SET display_name = 'd\(quoted)',
                    account_email = CONCAT('e\(quoted)', id, '@example.com');
                UPDATE usercredential SET name = 'p\(quoted)';
                UPDATE usersession SET user_agent = '=a<i>App<img src=x>';
                UPDATE event SET user_agent = '=a<i>App<img src=x>', detail = 'x\(quoted)';
                """)
            func expectAsText(_ letters: String..., in state: String) throws {
                for letter in letters { try browser.wait(for: letter + markup) }
                #expect(try browser.run(#"return document.querySelectorAll("i, img").length"#).integer == 0)
                try visitor.inspect(state)
            }

            try browser.use(languages: "de")
            try visitor.open("latchkey/admin")
            try expectAsText("u", "d", "e", in: "admin-de-people")
            try browser.press("Einladungen")
            try expectAsText("j", in: "admin-de-invitations")
            try site.latchkey("apps", "add", "Wiki", "--redirect-uri", "https://wiki.example/in", "--group", "*")
                .checked()
            try visitor.press("Apps", toSee: "Wiki OpenID Alle Konten")
            try visitor.inspect("admin-de-apps")
            try visitor.press("Gruppen", toSee: "2 Mitglieder")
            try visitor.inspect("admin-de-groups")
            try visitor.press("staff", toSee: "In der Gruppe")
            try visitor.press("u" + markup, toSee: "=a<i>App<img src=x>")
            try browser.wait(for: "Auf einem Gerät")
            try expectAsText("u", "p", in: "admin-de-person")
            try browser.press("Personen")
            try browser.press("ada")
            try browser.press("Gerät verloren")
            try expectAsText("u", "p", in: "admin-de-lost-device")

            try browser.use(languages: "ja")
            try visitor.open("latchkey/admin?view=events")
            try browser.wait(for: "署名がこのパスキーのものではありません。")
            #expect(try browser.texts("#events li").count == 50)
            try browser.wait(for: "拒否 8 件")
            try browser.press("さらに表示")
            try expectAsText("u", "x", in: "admin-ja-events")

            try browser.press("ユーザー")
            try browser.press("ada")
            try browser.press("不正アクセス")
            try visitor.press("すべて削除する", toSee: "#grant=")
            try expectAsText(in: "admin-ja-person")
            #expect(try site.count("usercredential") == 1)
        }

        private func plugIn(deviceOf person: String) throws {
            devices[holder] = try visitor.changeDevice()
            try visitor.device.add(devices[person] ?? [])
            holder = person
        }

        private func join(_ name: String, by invitation: String) throws {
            try plugIn(deviceOf: name)
            try browser.open(invitation)
            try visitor.press("Create account", toSee: "Signed in as \(name)")
        }

        private func join(_ name: String) throws {
            try join(name, by: site.latchkey("invite", "--username", name).checked().trimmed)
        }

        /// Ada submits the form on the person's page, and answers no question yet.
        private func startAdding(_ person: String, to group: String) throws {
            try administer(as: "ada")
            try browser.press(person)
            try browser.type(group + Keys.enter, into: "Group")
        }

        private func administer(as person: String) throws {
            try plugIn(deviceOf: person)
            try visitor.open("latchkey/admin")
            try browser.run(#"await fetch("../?operation=logout", { method: "POST" })"#)
            try browser.reload()
            try visitor.press("Confirm with a passkey", toSee: "Name or email")
        }

        /// Fills in the rest of the form, and gives the invitation's link.
        private func invite(_ name: String, groups: String, isNewGroup: Bool = false) throws -> String {
            try browser.type(name, into: "Username")
            try browser.type(groups, into: "Groups")
            try browser.press("Make invitation")
            if isNewGroup { try browser.press("Make the group") }
            try browser.wait("the invitation") { try browser.texts("#invitations .title").first == name }
            return try #require(try browser.texts("#invitation-link .secret").first)
        }
    }
}
