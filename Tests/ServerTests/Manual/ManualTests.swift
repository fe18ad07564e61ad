import Foundation
import Harness
import Testing

struct ManualTests {
    /// The shell empties the file before the command runs, so one mistyped setting would drop the site.
    @Test func noDocumentAdvisesRedirectingNginxText() throws {
        let pages = try FileManager.default.subpathsOfDirectory(atPath: Programs.checkout + "/docs")
        for name in pages.filter({ $0.hasSuffix(".md") }) + ["../README.md", "../scripts/debian/latchkey.env"] {
            #expect(try !DocumentationPage(name).text.contains(/latchkey nginx[^`\n|]*>/), "\(name)")
        }
    }
}
