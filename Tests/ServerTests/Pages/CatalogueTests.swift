import Foundation
import Harness
import LatchkeyWire
import Posix
import Testing

/// Checks the shipped message files against each other, and against the pages that use them.
struct CatalogueTests {
    private static let folder: String = Programs.checkout + "/nginx/pages"
    private static let languages: [String] = ["de", "en", "es", "fr", "ja"]

    private let areas: [String]

    init() throws {
        areas = try FileManager.default.contentsOfDirectory(atPath: Self.folder + "/messages")
    }

    @Test(arguments: languages)
    func hasEveryMessageWithItsPlaceholders(in language: String) throws {
        #expect(areas.contains("pages"))
        for area in areas {
            let (english, translated) = (try messages(area, "en"), try messages(area, language))
            #expect(Set(english.keys).symmetricDifference(translated.keys) == [], "\(area)/\(language).json")
            for (key, message) in translated {
                guard let original = english[key] else { continue }
                #expect(placeholders(of: message) == placeholders(of: original), "\(key) in \(language)")
                #expect((message["other"] == nil) == (original["other"] == nil), "\(key) in \(language)")
                #expect(forms(of: message).allSatisfy { !$0.isEmpty }, "\(key) in \(language)")
            }
        }
    }

    @Test func noKeyIsInTwoAreas() throws {
        let keys = try areas.flatMap { try messages($0, "en").keys }
        #expect(keys.count == Set(keys).count)
    }

    @Test func everyKeyThatAPageOrScriptNamesExists() throws {
        let keys = Set(try areas.flatMap { try messages($0, "en").keys })
        let prefixes = Set(keys.map { $0.prefix { $0 != "." } })
        let named = try (files(ending: ".html") + files(ending: ".js")).flatMap { _, text in
            text.matches(of: /(?:\{\{|")(\w+)\.([\w.]+)(?:\}\}|")/).filter { prefixes.contains($0.1) && $0.2 != "js" }
                .map { "\($0.1).\($0.2)" }
        }
        #expect(named.count > 100)
        // A script may name the start that several keys share.
        #expect(Set(named).subtracting(keys).filter { start in !keys.contains { $0.hasPrefix(start) } } == [])
    }

    @Test func noPageHasWordsOfItsOwn() throws {
        for (name, html) in try files(ending: ".html") {
            let words = html.replacing(/<[^>]*>|\{\{[\w.]+\}\}/, with: "").filter(\.isLetter)
            #expect(words == "", "\(name)")
        }
    }

    private func files(ending suffix: String) throws -> [(name: String, text: String)] {
        try FileManager.default.contentsOfDirectory(atPath: Self.folder).filter { $0.hasSuffix(suffix) }.map {
            ($0, String(decoding: try Files.read("\(Self.folder)/\($0)", limit: .max), as: UTF8.self))
        }
    }

    private func messages(_ area: String, _ language: String) throws -> [String: JSON] {
        let file = try JSON(parsing: Files.read("\(Self.folder)/messages/\(area)/\(language).json", limit: .max))
        return Dictionary(uniqueKeysWithValues: try #require(file.members).map { ($0.name, $0.value) })
    }

    private func forms(of message: JSON) -> [String] {
        (message.members?.map(\.value) ?? [message]).map { $0.string ?? "" }
    }

    private func placeholders(of message: JSON) -> Set<Substring> {
        let places = forms(of: message).flatMap {
            $0.split(separator: "{", omittingEmptySubsequences: false).dropFirst()
        }
        return Set(places.map { $0.prefix { $0 != "}" } })
    }
}
