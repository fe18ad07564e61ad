import Foundation
import Harness
import Testing

/// The Swift samples of the README and of every page under `docs/`.
struct ManualSamples {
    /// Edits to the server's own source, in the order of the page.
    let contributing: [String]
    private let all: [String]

    init() throws {
        let pages = try FileManager.default.subpathsOfDirectory(atPath: Programs.checkout + "/docs")
        all = try (["README.md"] + pages.filter { $0.hasSuffix(".md") }.map { "docs/\($0)" }).flatMap(Self.samples)
        contributing = try Self.samples(in: "docs/project/contributing.md")
    }

    private static func samples(in page: String) throws -> [String] {
        try String(contentsOfFile: "\(Programs.checkout)/\(page)", encoding: .utf8)
            .matches(of: /(?s)```swift\n(.*?)```/).map { String($0.1) }
    }

    var manifests: [String] { all.filter { $0.contains("import PackageDescription") } }
    var verifier: [String] { all.filter { $0.contains("import PasskeyVerifier") } }
    var stories: [String] { all.filter { $0.contains("import LatchkeyTesting") } }
    /// All the rest, so that no sample goes unchecked.
    var apple: [String] { all.filter { !(manifests + verifier + stories + contributing).contains($0) } }
}

extension Trait where Self == ConditionTrait {
    /// These tests run compilers, which takes minutes.
    static var slowClientCheck: Self {
        .enabled(if: ProcessInfo.processInfo.environment["TEST_CLIENTS"] != nil, "scripts/test clients runs this")
    }
}
