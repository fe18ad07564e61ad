import Accounts
import Administration
import LatchkeyWire
import Testing

@Suite struct PeopleFileTests {
    private func read(_ bytes: [UInt8]) throws -> [String] {
        try PeopleFile(bytes).entries.map { $0.problem?.code ?? $0.invitee.json.text }
    }

    @Test(arguments: [
        "\u{feff}Username;Name;E-Mail;Groups\r\nada;Adä, \"L\";ada@example.test;a,b\r\nbob;;;\r\n",
        "New colleagues,,,\n,,,\nUSERNAME,name,email,groups,\n\nada,\"Adä, \"\"L\"\"\",ada@example.test,\"b, a\",\n,,,\nbob,,",
        "username,Remarks,name,email,groups\nada,Starts in May,\"Adä, \"\"L\"\"\",ada@example.test,\"a,b\"\nbob,x,,,",
        "sep=\t\rgroups\tUser name\temail\tname\r\"a,b,\"\t ada \tada@example.test\tAdä, \"L\"\r\tbob",
    ]) func aFileAsSpreadsheetsSaveItReadsAsACleanOne(_ text: String) throws {
        let clean = "username,name,email,groups\nada,\"Adä, \"\"L\"\"\",ada@example.test,\"a,b\"\nbob,,,\n"
        let expected = try read(Array(clean.utf8))
        #expect(expected.count == 2 && expected[0].contains(#""groups":["a","b"]"#))
        #expect(try read(Array(text.utf8)) == expected)
        #expect(try read([0xff, 0xfe] + text.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }) == expected)
    }

    @Test func whatCannotBeReadNamesItsRowAndCause() throws {
        let files: [([UInt8], String)] = [
            (Array("username,name\nada,Ad".utf8) + [0xe4], "Row 2 is not text in UTF-8"),
            (Array("username,name\n\nada,\"Ada\nbob,Bob".utf8), "Row 3 has a quotation mark that is never closed"),
            (Array("username,grups\nada,a".utf8), "Row 1 has the column \"grups\""),
            (Array("email,E-mail\na@b,a@b".utf8), "column email twice"), (Array("ada,Ada".utf8), "No row is a header"),
            (Array("username\n\n".utf8), "nobody"),
        ]
        for (bytes, words) in files {
            let error = #expect(throws: InvalidValue.self) { try PeopleFile(bytes) }
            #expect(error?.description.contains(words) == true, "\(words)")
        }
        let rows = "username,email,groups\nada,,a,b\nbob;;a\n,,a\ncy,cy,\ndi,,*"
        #expect(
            try read(Array(rows.utf8)) == [
                "stray_cell", "unseparated_row", "nameless_row", "invalid_email", "invalid_argument",
            ])
    }

    @Test func whatIsWrittenReadsBackAndBeginsNoFormula() throws {
        let pieces = ["=", "+", "-", "@", ",", ";", "\"", " ", "\t", "\r\n", "a", "é", "\u{301}"]
        var seed: UInt64 = 27
        func pick() -> String {
            seed = seed &* 6_364_136_223_846_793_005 &+ 1
            return pieces[Int(seed >> 33) % pieces.count]
        }
        for _ in 0..<500 {
            let text = (0..<6).map { _ in pick() }.joined()
            _ = try? PeopleFile(Array("username,name\n\(text)".utf8))
            let line = CSVWriter(columns: ["a", "b"]).lines([["a": text, "b": 1]])
            var reader = CSVReader(Array(line.utf8), separator: ",")
            let cells = try #require(try reader.next())
            let withoutMarks = Array(cells[0].utf8.filter { $0 != UInt8(ascii: "'") })
            #expect(withoutMarks == Array(text.printable.utf8) && cells.dropFirst() == ["1"], "\(line)")
            for part in cells[0].unicodeScalars.split(separator: ";") {
                let first = part.first { $0 != " " && $0 != "\"" } ?? "a"
                #expect(!"=+-@".unicodeScalars.contains(first), "\(line)")
            }
        }
    }
}
