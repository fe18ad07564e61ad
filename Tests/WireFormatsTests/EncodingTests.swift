import LatchkeyWire
import Testing

struct EncodingTests {
    /// From RFC 4648 §10.
    @Test(arguments: [("", ""), ("f", "Zg=="), ("fo", "Zm8="), ("foo", "Zm9v"), ("foobar", "Zm9vYmFy")])
    func base64MatchesTheRFC(text: String, encoded: String) {
        #expect(Base64.standard(Array(text.utf8)) == encoded)
        #expect(Base64.decode(encoded) == Array(text.utf8))
    }

    @Test func base64HasTwoAlphabets() {
        #expect(Base64.url([0xfb, 0xff]) == "-_8")
        #expect(["-_8", "-_8=", "+/8", "+/8="].allSatisfy { Base64.decode($0) == [0xfb, 0xff] })
    }

    @Test(arguments: ["Z", "Zh", "Zg=", "Zg===", "====", "Z=g=", "Zm 9v", "Zm9v\n", "Zé"])
    func base64Refuses(_ text: String) {
        #expect(Base64.decode(text) == nil)
    }

    @Test func hex() {
        #expect(Hex.encode([0, 0xab, 0xff]) == "00abff")
        #expect(Hex.decode("00aBFf") == [0, 0xab, 0xff])
        #expect(Hex.decode("abc") == nil && Hex.decode("0g") == nil)
    }

    @Test func queriesKeepOrderAndStrayPercentSigns() throws {
        let query = Array("b=Ren%C3%A9+B&&a&b=100%&c=x=%4".utf8)
        let fields = try #require(PercentEncoding.fields(query, plus: .space))
        #expect(fields.map(\.name) == ["b", "a", "b", "c"])
        #expect(fields.map(\.value) == ["René B", "", "100%", "x=%4"])
        #expect(PercentEncoding.fields(query, plus: .literal)?.first?.value == "René+B")
        #expect(PercentEncoding.fields(Array("a=%ff".utf8), plus: .space) == nil)
    }

    @Test func percentEncodingSparesOnlyUnreservedCharacters() {
        #expect(PercentEncoding.encode("a-._~ +/é\r") == "a-._~%20%2B%2F%C3%A9%0D")
        #expect(PercentEncoding.encode("a@b%40", sparing: "@") == "a@b%2540")
    }

    /// Every text of up to five of these pieces, against the grammar as a pattern.
    @Test func hostsAndPortsFollowTheirGrammar() {
        let pieces = ["", "[", "]", ":", "F", "g.", "0", "65536", "+", "\u{212a}"]
        let grammar = /(?:\[([0-9a-fA-F:.]+)\]|([0-9a-zA-Z._-]+))(?::([1-9][0-9]*))?/.matchingSemantics(.unicodeScalar)
        let texts = (0..<5).reduce([""]) { texts, _ in Array(Set(texts.flatMap { text in pieces.map { text + $0 } })) }
        let wrong = texts.filter { text in
            let expected = text.wholeMatch(of: grammar).flatMap { match -> HostAndPort? in
                let port = match.3.map { Int($0) ?? .max }
                let host = (match.1 ?? match.2 ?? "").lowercased()
                return port ?? 1 > 65535 ? nil : HostAndPort(host: host, port: port)
            }
            return HostAndPort(text[...]) != expected
        }
        #expect(wrong == [])
    }

    @Test func cookiesSkipWhatIsMalformed() {
        let cookies = CookieHeader.parse("a=1; bare;\tb = x=y ;;\u{a0}__Host-c=3")
        #expect(cookies.map(\.name) == ["a", "b", "\u{a0}__Host-c"])
        #expect(cookies.map(\.value) == ["1", "x=y", "3"])
    }

    @Test func textStaysText() {
        #expect("a\u{1b}[2J\u{202e}é".printable == #"a\u{1b}[2J\u{202e}é"#)
        #expect("<a href='x'>&\"".htmlEscaped == "&#60;a href=&#39;x&#39;&#62;&#38;&#34;")
        #expect(!"K".isIdentical(toText: "\u{212a}"))
        #expect("ééé".clipped(to: 2) == "éé")
    }

    @Test func queriesAndCookiesLimitCombiningMarksInARow() {
        let most = String(repeating: "\u{301}", count: String.maximumMarks)
        for (marks, count) in [(most, 1), (most + "\u{316}", 0)] {
            let query = Array("a=\(PercentEncoding.encode(marks))".utf8)
            #expect((PercentEncoding.fields(query, plus: .space) ?? []).count == count)
            #expect(CookieHeader.parse("a\(marks)=1; b=c\(marks)").count == 2 * count)
        }
    }
}
