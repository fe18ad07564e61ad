import Harness
import Settings
import Testing

struct PageServingTests {
    @Test func choosesTheLanguageAndTakesTheOperatorsMessages() throws {
        let pages = try TemporaryFolder()
        try pages.write("messages.zh_Hant.json", "\u{feff}{\r\n\"signIn.title\": \"歡迎\"}\r\n")
        try pages.write("messages.he.json", #"{"signIn.title": "שלום", "problem.unavailable.title": "הפסקה"}"#)
        try pages.write("messages.de-CH.json", #"{"signIn.title": "Grüezi", "signIn.titel": "x", "signIn.lost": 1}"#)
        try pages.write("messages.pt-BR.json", #"{"signIn.title": "Olá <b>", "signIn.lost": "{nome}"}"#)
        try pages.write("messages.en.json", #"{"signIn.title": "Howdy", "custom.motto": "Ours & theirs"}"#)
        try pages.write("join.html", #"<p>{{custom.motto}} {{unknown}}<script src="latchkey/join.js"></script>"#)
        try pages.write("messages.fr.json", #"{"problem.unavailable.text": "\#(String(repeating: "é", count: 3000))"}"#)
        try pages.write("logo.png", bytes: Array(repeating: 0, count: 24 * 1024))
        let misnamed = ["messages.it.JSON", "messages_it.json", "messages.it.json.txt", "Messages.it.json", "it.json"]
        for name in misnamed { try pages.write(name, #"{"signIn.title": "Ciao"}"#) }
        let site = try Stack([.pages: pages.path])
        #expect(!site.nginxLog.contains("[warn]"), "\(site.nginxLog)")
        let http = site.client()

        let titles: [(header: String, tag: String, words: String)] = [
            ("", "en", "Howdy"), ("*", "en", "Howdy"), ("it, xx;q=0.5", "en", "Howdy"), (";,;q=,-", "en", "Howdy"),
            ("zh-Hant-TW", "zh-hant", "歡迎"), ("de", "de", "Willkommen"), ("DE-at,en;q=0.9", "de", "Willkommen"),
            ("de-CH", "de-ch", "Grüezi"),
            ("de-CH", "de-ch", "Passkey verloren?"), ("en;q=0.3, fr;q=0.8", "fr", "Bienvenue"),
            ("de;q=0, es-419", "es", "Te damos la bienvenida"), ("it,ja;q=0.7,en;q=0.5", "ja", "ようこそ"),
            ("pt-BR,pt", "pt-br", "Olá &#60;b&#62;"), ("pt-BR", "pt-br", "Lost your passkey?"),
            ("he", "he", #"dir="rtl""#),
        ]
        for (header, tag, words) in titles {
            let page = try http.get("/", headers: ["Accept-Language": header])
            #expect(page.text.contains(#"<html lang="\#(tag)""#) && page.text.contains(words), "\(header)")
            #expect(page.headers(named: "Vary").contains("Accept-Language"))
        }
        #expect(
            try http.get("/join").text == #"<p>Ours &#38; theirs {{unknown}}<script src="latchkey/join.js"></script>"#)

        let doctor = try site.latchkey("doctor").output
        for mistake in [
            "“signIn.titel” is not the key", "“signIn.lost” must be text", "has the placeholder {nome}",
            "is longer than",
        ] + misnamed.map({ "\($0) is not used" }) {
            #expect(site.poolLog.contains(mistake) && doctor.contains(mistake), "\(mistake)")
        }

        site.killPool()
        let down = try http.get("/", headers: ["Accept": "text/html", "Accept-Language": "it,he-IL;q=0.8,en;q=0.5"])
        #expect(down.status == 502 && down.text.contains("הפסקה") && down.text.contains(#"dir="rtl""#))
        #expect(try http.get("/", headers: ["Accept-Language": "he"]).code == "unavailable")

        let broken: [(name: String, text: String, words: String)] = [
            ("messages.it.json", "{\n\"a\": \"b\",\n}", "messages.it.json has an error on line 3"),
            ("messages.italian.json", "{}", "names no language"), ("messages.it.json", "[]", "is not an object"),
        ]
        for (name, text, words) in broken {
            let folder = try TemporaryFolder()
            try folder.write(name, text)
            let outcome = try site.latchkey("serve", environment: [Key.pages.name: folder.path])
            #expect(outcome.status == 2 && outcome.errors.contains(words), "\(outcome)")
        }
        withExtendedLifetime(pages) {}
    }

    @Test func keepsOnlyVersionedAddressesAndGivesPagesOnlyToBrowsers() throws {
        let site = try Stack()
        let http = site.client()
        func addresses() throws -> [String] {
            try http.get("/").text.matches(of: /(?:href|src)="(latchkey\/[^"]*)"/).map { "/\($0.1)" }
        }
        let before = try addresses()
        #expect(before.count >= 8)
        for address in before {
            let caching = try http.get(address).header("Cache-Control") ?? ""
            #expect(caching.hasSuffix("immutable"), "\(address)")
            #expect(try http.get(String(address.prefix { $0 != "?" })).header("Cache-Control") == "no-cache")
        }

        // A browser that changes its language must not go on with the messages that it has kept.
        let german = try http.get("/", headers: ["Accept-Language": "de"]).text
        let messages = try #require(german.firstMatch(of: /latchkey\/catalogue-pages[^"]*/)).0
        #expect(try http.get("/\(messages)").text.contains("Willkommen"))

        try site.restartPool([.accent: "0b57d0"])
        #expect(Set(try addresses()).isDisjoint(with: before))
        for address in before { #expect(try http.get(address).header("Cache-Control") == "no-cache") }
        #expect(try site.latchkey("serve", environment: [Key.accent.name: "blue"]).errors.contains("hexadecimal"))

        let navigation = ["Accept": "text/html", "Sec-Fetch-Mode": "navigate"]
        let refused = try http.get("/?operation=listPasskeys", headers: navigation)
        #expect(refused.status == 405 && refused.header("Allow") == "POST" && refused.text.contains("<h1>"))
        #expect(try http.get("/latchkey/nothing", headers: ["Accept": "text/html"]).text.contains("Page not found"))
        #expect(try http.get("/latchkey/nothing").code == "not_found")
        // Java's HTTP client asks for HTML unless it is told otherwise.
        #expect(try http.get("/?operation=read", headers: ["Accept": "text/html, */*"]).code == "not_signed_in")
    }
}
