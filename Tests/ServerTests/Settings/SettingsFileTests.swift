import Harness
import Settings
import Testing

struct SettingsFileTests {
    private static func values(_ bytes: [UInt8], environment: [String: String] = [:]) throws -> [Key: String] {
        let folder = try TemporaryFolder()
        defer { withExtendedLifetime(folder) {} }
        return try SettingValues(file: folder.write("latchkey.env", bytes: bytes), environment: environment).texts
    }

    @Test(arguments: [
        "LATCHKEY_RP_NAME=Zoë's#1", "\u{feff}# note\r\n\r\nLATCHKEY_RP_NAME=\"Zoë's#1\"\r\n",
        "  export\tLATCHKEY_RP_NAME = \"Zoë's#1\"  # note\r", "LATCHKEY_RP_NAME=“Zoë's#1”",
        "TZ=UTC\nLATCHKEY_RP_NAME=old\nLATCHKEY_RP_NAME=\"Zoë's#1\"",
    ])
    func readsTheSameHoweverItIsWritten(text: String) throws {
        #expect(try Self.values(Array(text.utf8)) == [.rpName: "Zoë's#1"])
        let utf16 = ("\u{feff}" + text).utf16.flatMap { [UInt8($0 & 0xff), UInt8($0 >> 8)] }
        #expect(try Self.values(utf16) == [.rpName: "Zoë's#1"])
    }

    @Test func readsBackWhatItWrites() throws {
        let values: [Key: String] = [.rpName: #"a "b" \ $HOME `c` # 'd'"#, .rpID: "example.com", .pages: ""]
        #expect(try Self.values(Array(SettingsFile.text(values).utf8)) == values)
    }

    @Test func putsTheEnvironmentOverTheFile() throws {
        let file = Array("LATCHKEY_RP_ID=file.test # note\nLATCHKEY_WORKERS='2'".utf8)
        let values = try Self.values(file, environment: ["LATCHKEY_WORKERS": "3", "WORKERS": "4"])
        #expect(values == [.rpID: "file.test", .workers: "3"])
    }

    @Test(arguments: [
        ("LATCHKEY_ORIGIN=x", "Did you mean LATCHKEY_ORIGINS?"), ("RP_ID=x", "Did you mean LATCHKEY_RP_ID?"),
        ("latchkey_signup=invite", "Did you mean LATCHKEY_SIGNUP?"), ("LATCKEY_SIGNUP=invite", "LATCHKEY_SIGNUP?"),
        ("LATCHKEY_DATABASE_URL=x", "Did you mean LATCHKEY_DATABASE?"), ("LATCHKEY_TELEPORT=1", "Remove it."),
        ("\n\nLATCHKEY_SIGNUP: invite", "line 3"), ("LATCHKEY_RP_NAME=\"open", "unclosed quote"),
    ])
    func saysWhatIsWrong(text: String, words: String) {
        let error = #expect(throws: SettingsError.self) { try Self.values(Array(text.utf8)) }
        #expect(error?.description.contains(words) == true, "\(String(describing: error))")
    }
}
