import Browser
import Harness
import LatchkeyWire
import Settings
import Testing

extension InChromium {
    struct LanguageTests {
        @Test func speaksTheBrowsersLanguageFromSignUpToSignOut() throws {
            let visitor = try Visitor(to: Stack([.rpName: "Latchkey"]))
            let browser = visitor.browser

            try browser.use(languages: "de-AT,de")
            try visitor.open()
            try visitor.press("Konto erstellen", toSee: "Wählen Sie einen Benutzernamen")
            try visitor.inspect("de-welcome")
            try browser.type("Jürgen", into: "Benutzername")
            try visitor.press("Konto erstellen", toSee: "Angemeldet als Jürgen")
            try visitor.site.sql("UPDATE usercredential SET created_at = '2024-01-15 12:00:00'")
            // The browser's own region decides how a date is written.
            try visitor.press("Konto verwalten", toSee: "Hinzugefügt: 15.01.2024")
            try visitor.press("Codes erstellen", toSee: "Sie haben noch 10 Wiederherstellungscodes.")
            try visitor.inspect("de-account")
            try visitor.site.sql("DELETE FROM usergrant LIMIT 9")
            try browser.reload()
            try browser.wait(for: "Sie haben noch 1 Wiederherstellungscode.")
            try visitor.open("recover")
            try visitor.inspect("de-recover")

            try browser.use(languages: "xx,ja")
            try visitor.open("account")
            try browser.wait(for: "追加: 2024/01/15")
            try visitor.press("パスキーを追加", toSee: "このアカウントのパスキーがすでにあります。")
            try visitor.inspect("ja-account")
            try visitor.open("latchkey/sign-out")
            try browser.wait(for: "ログイン中 Jürgen")
            try visitor.inspect("ja-sign-out")
            #expect(try visitor.site.count("usersession") == 1)
            try visitor.press("ログアウト", toSee: "ログアウトしました。")
            #expect(try visitor.site.count("usersession") == 0)
            try visitor.changeDevice()
            try visitor.press("ログイン画面へ", toSee: "ようこそ")
            try visitor.inspect("ja-welcome")
            #expect(try browser.run("return document.documentElement.lang").string == "ja")
        }
    }
}
