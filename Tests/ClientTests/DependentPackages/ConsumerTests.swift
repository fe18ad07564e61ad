import Foundation
import Harness
import LatchkeyWire
import Testing

/// Builds the manual's packages outside the checkout, as their users would, from the last commit.
@Suite(.slowClientCheck, .serialized)
struct ConsumerTests {
    private let folder: TemporaryFolder
    private let samples: ManualSamples

    init() throws {
        (folder, samples) = (try TemporaryFolder(), try ManualSamples())
    }

    private func cloneCheckout() throws -> String {
        let clone = folder.path + "/latchkey"
        try Programs.run(["git", "clone", "--quiet", "file://" + Programs.checkout, clone]).checked()
        try Programs.run(["git", "-C", clone, "checkout", "--quiet", "-B", "main"]).checked()
        return clone
    }

    private func writePackage(using product: String) throws {
        let clone = try cloneCheckout()
        #expect(samples.manifests.count == 2, "Each manifest in the manual needs a test here.")
        let manifest = try #require(samples.manifests.first { $0.contains("\"\(product)\"") })
        try folder.write("package/Package.swift", manifest.replacing("/path/to/latchkey", with: clone))
    }

    private func build(_ options: [String] = []) throws -> Outcome {
        let places = ["--package-path", folder.path + "/package", "--cache-path", folder.path + "/cache"]
        return try Programs.run(["swift", "build"] + places + options, seconds: 1200)
    }

    /// Options that put a failing header in front of each one that the C libraries are reached through.
    private func withoutHeaders() throws -> [String] {
        for library in ["CCurl", "CFastCGI", "CMariaDB", "CQREncode", "LatchkeyOpenSSL"] {
            let shim = try String(contentsOfFile: "\(Programs.checkout)/Sources/\(library)/shim.h", encoding: .utf8)
            let headers = shim.matches(of: /#include <(.*(?:curl|fcgi|mysql|mariadb|openssl|qrencode).*)>/).map(\.1)
            #expect(!headers.isEmpty)
            for header in headers { try folder.write("headers/\(header)", "#error This header is not installed.\n") }
        }
        return ["-Xcc", "-I\(folder.path)/headers"]
    }

    @Test func theClientsStoryRunsWithNoneOfTheServersHeaders() throws {
        let stack = try Stack()
        let story = try #require(samples.stories.first)
        #expect(samples.stories.count == 1 && story.count(where: \.isNewline) < 30)
        try writePackage(using: "LatchkeyClient")
        try folder.write("package/Sources/Story/main.swift", story.replacing("8080", with: "\(stack.port)"))
        try build(withoutHeaders()).checked()

        let output = try Programs.run([folder.path + "/package/.build/debug/Story"]).checked()
        #expect(output == "Signed in as alice\n3 passkeys\n")
        #expect(try stack.count("usercredential") == 0)
        #expect(try stack.count("event WHERE action = 'delete_account'") == 1)
    }

    @Test func theVerifiersSamplesBuildButOnlyWithOpenSSLsHeaders() throws {
        try writePackage(using: "PasskeyVerifier")
        try #require(!samples.verifier.isEmpty)
        try folder.write("package/Sources/Server/main.swift", samples.verifier.joined())
        let refused = try build(withoutHeaders())
        #expect((refused.output + refused.errors).contains("This header is not installed."))
        try build().checked()
    }

    /// The dependent takes every name in Latchkey's manifest but those that start with Latchkey or Passkey.
    @Test func aDependentMayNameItsOwnTargetsFreely() throws {
        let clone = try cloneCheckout()
        let manifest = try Programs.run(["swift", "package", "--package-path", clone, "dump-package"]).checked()
        #expect(!manifest.contains("treatAllWarnings") && !manifest.contains("warnings-as-errors"))
        let targets = try JSON(parsing: Array(manifest.utf8))["targets"]?.array ?? []
        let names = targets.compactMap { $0["name"]?.string }.filter { !$0.contains(/(?i)^(Latchkey|Passkey)/) }
        try #require(names.contains("Settings") && names.contains("API"))
        for name in names { try folder.write("package/Sources/\(name)/Own.swift", "public let own\(name) = 1\n") }
        try folder.write(
            "package/Sources/Dependent/main.swift",
            """
            import API
            import LatchkeyClient
            import PasskeyVerifier
            import Settings
            print(ownAPI + ownSettings, Latchkey.self, RelyingParty.self)
            """)
        try folder.write(
            "package/Package.swift",
            """
            // swift-tools-version: 6.2
            import PackageDescription
            let products = ["LatchkeyClient", "PasskeyVerifier"].map {
                Target.Dependency.product(name: $0, package: "latchkey")
            }
            let package = Package(
                name: "Dependent", dependencies: [.package(url: "file://\(clone)", branch: "main")],
                targets: \(names).map { Target.target(name: $0) }
                    + [.executableTarget(name: "Dependent", dependencies: products + ["API", "Settings"])])
            """)
        try build(["--product", "Dependent"]).checked()
        let output = try Programs.run([folder.path + "/package/.build/debug/Dependent"]).checked()
        #expect(output == "2 Latchkey RelyingParty\n")
    }

    @Test func theScriptsFailOnAWarning() throws {
        try folder.write(
            "package/Package.swift",
            """
            // swift-tools-version: 6.2
            import PackageDescription
            let package = Package(name: "Sloppy", targets: [.target(name: "Sloppy")])
            """)
        try folder.write("package/Sources/Sloppy/Sloppy.swift", "func sloppy() { var unused = 1 }\n")
        try build().checked()
        let strict = try Programs.run(
            [Programs.checkout + "/scripts/lib/swift", "build", "--package-path", folder.path + "/package"])
        #expect(strict.status != 0 && (strict.output + strict.errors).contains("never used"))
    }

    @Test func theAppleCodeAndSamplesTypeCheckAgainstTheStandIns() throws {
        try #require(!samples.apple.isEmpty)
        let files = try samples.apple.enumerated().map { try folder.write("Sample\($0).swift", $1) }
        let output = try Programs.run([Programs.checkout + "/scripts/lib/check-apple"] + files, seconds: 1200).checked()
        #expect(output == "Type-checked as iOS 16\nType-checked as macOS 13\n")
    }

    @Test func theContributorsSamplesTypeCheckAgainstTheServer() throws {
        let edits = samples.contributing
        try #require(edits.count == 3)
        let imports = ["Accounts", "Endpoints", "LatchkeyProtocol"].map { "import \($0)\n" }.joined()
        let file = try folder.write(
            "Edits.swift",
            "\(imports)@testable import API\n\(edits[0])\nextension SessionOperations {\n\(edits[1])}\n"
                + "let added: [Endpoint] = [\n\(edits[2])]\n")
        // SwiftPM names a package after its folder.
        let package = URL(fileURLWithPath: Programs.checkout).lastPathComponent.lowercased()
        let built = URL(fileURLWithPath: Programs.latchkey).deletingLastPathComponent().path
        let modules =
            ["\(built)/Modules", "\(built)/CEmbeddedFiles.build"]
            + ["CCurl", "CFastCGI", "CMariaDB", "CQREncode", "LatchkeyOpenSSL"].map {
                "\(Programs.checkout)/Sources/\($0)"
            }
        let compiler = [
            "swiftc", "-typecheck", "-swift-version", "6", "-package-name", package.replacing(/\W/, with: "_"),
        ]
        try Programs.run(compiler + modules.map { "-I\($0)" } + [file]).checked()
    }
}
