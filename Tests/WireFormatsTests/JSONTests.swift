import LatchkeyWire
import Testing

struct JSONTests {
    private func parse(_ text: String) throws(JSONError) -> JSON { try JSON(parsing: Array(text.utf8)) }

    @Test func readsTimesAsOtherSystemsWriteThem() {
        for text in [
            "2025-01-31T09:30:00Z", "2025-01-31 09:30:00", "2025-01-31t09:30:00.9999999999z", "2025-01-31T11:30:00+02",
            "2025-01-31T07:00:00.5-02:30", "2025-01-31 11:30:00+0200",
        ] {
            #expect(text.json.time?.json == .string("2025-01-31T09:30:00Z"), "\(text)")
        }
        for text in [
            "", "2025-01-31", "2025-02-30T00:00:00Z", "2025-01-31T24:00:00Z", "2025-01-31T09:61:00Z",
            "31/01/2025 09:30:00",
            "0001-01-01T00:00:00Z", "9999-12-31T23:59:59-01:00", "2025-01-31T09:30:00+99:00", "2025-01-31 09:30:00 PM",
        ] {
            #expect(text.json.time == nil, "\(text)")
        }
    }

    @Test func readsEveryKindOfValue() throws {
        let json = try parse("\u{feff} {\"a\" :\t[1, -0.5e+2, true, false, null],\r\n\"b\": {}} ")
        #expect(json["a"] == .array([.number("1"), .number("-0.5e+2"), .bool(true), .bool(false), .null]))
        #expect(json["b"] == .object([]))
    }

    @Test func readsEscapes() throws {
        #expect(try parse(#""\"\\\/\b\f\n\r\t\u00e9\ud83d\uDD11""#) == .string("\"\\/\u{8}\u{c}\n\r\té🔑"))
    }

    @Test(arguments: [
        "", "{", "[1,]", #"{"a":1,}"#, "{a:1}", #"{"a" 1}"#, "01", "1.", "1e", "-", "+1", "tru", "nulll", "1 2", "'a'",
        "\"a\nb\"", #""\x""#, #""\u12""#, #""\ud800""#, #""\udc00\ud800""#, #"{"a":1,"\u0061":2}"#,
    ])
    func refuses(_ text: String) {
        #expect(throws: JSONError.self) { try parse(text) }
    }

    @Test(arguments: [[0xff], [0xc0, 0x80], [0xed, 0xa0, 0x80], [0xe2, 0x82]] as [[UInt8]])
    func refusesInvalidUTF8(_ bytes: [UInt8]) {
        #expect(
            #expect(throws: JSONError.self) { try JSON(parsing: [0x22] + bytes + [0x22]) }?.reason == "invalid UTF-8")
    }

    @Test func refusesARepeatedNameInALargeObject() {
        let members = (Array(0..<40) + [3]).map { "\"\($0)\":0" }
        #expect(throws: JSONError.self) { try parse("{\(members.joined(separator: ","))}") }
    }

    @Test func replacesLoneSurrogatesWhenAsked() throws {
        #expect(try JSON(parsing: Array(#""\ud800\u0041""#.utf8), loneSurrogates: .replace) == .string("\u{fffd}A"))
    }

    @Test func limitsDepth() throws {
        func nested(_ depth: Int) -> String {
            String(repeating: "[", count: depth) + String(repeating: "]", count: depth)
        }
        _ = try parse(nested(JSON.maximumDepth))
        #expect(throws: JSONError.self) { try parse(nested(JSON.maximumDepth + 1)) }
        #expect(throws: JSONError.self) { try parse(nested(100_000)) }
    }

    /// U+0F73 has no combining class, but decomposes into two marks that have.
    @Test(arguments: ["\u{301}", #"\u0301"#, "\u{f73}", "\u{1d165}"])
    func limitsCombiningMarksInARow(_ mark: String) throws {
        let most = String(repeating: mark, count: String.maximumMarks)
        _ = try parse("{\"\(most)\":\"a\(most)é\(most)\"}")
        for text in ["\"\(most)\(mark)\"", "{\"\(most)\(mark)\":1}"] {
            #expect(#expect(throws: JSONError.self) { try parse(text) }?.reason.contains("combining marks") == true)
        }
    }

    @Test func readsNullAsAbsentAndOnlyWholeNumbersAsIntegers() throws {
        let json = try parse(#"{"a":null,"b":1.5,"c":99999999999999999999,"d":-7}"#)
        #expect(json["a"] == nil)
        #expect(["b", "c", "d"].map { json[$0]?.integer } == [nil, nil, -7])
    }

    @Test func writesWhatCouldSteerATerminalAsEscapes() {
        let json: JSON = ["text": "é\"\\\n\u{1b}\u{202e}", "list": [1, 2], "none": String?.none]
        #expect(json.text == #"{"text":"é\"\\\n\u001b\u202e","list":[1,2],"none":null}"#)
    }
}
