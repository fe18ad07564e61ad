// swift-tools-version: 6.2
import PackageDescription

// Each target lists exactly the targets that it imports. scripts/lib/lint-imports checks that.
let package = Package(
    name: "Latchkey",
    // For the libraries. The server runs on Linux only.
    platforms: [.iOS(.v16), .macOS(.v13)],
    // A dependent sees every target that a product needs, and cannot use their names for its own. So those names start
    // with Latchkey or Passkey, and the server is no product. In a checkout, `--product latchkey` still builds it.
    products: [
        .library(name: "LatchkeyClient", targets: ["LatchkeyClient"]),
        .library(name: "LatchkeyTesting", targets: ["LatchkeyTesting"]),
        .library(name: "PasskeyVerifier", targets: ["PasskeyVerifier"]),
        .library(name: "LatchkeyProtocol", targets: ["LatchkeyProtocol"]),
    ],
    targets: [
        .systemLibrary(name: "CFastCGI", providers: [.apt(["libfcgi-dev"])]),
        .systemLibrary(name: "CMariaDB", providers: [.apt(["libmariadb-dev"])]),
        .systemLibrary(
            name: "COpenSSL", pkgConfig: "libcrypto", providers: [.apt(["libssl-dev"]), .brew(["openssl@3"])]),

        .target(name: "WireFormats"),
        .target(name: "LatchkeyProtocol"),
        .target(name: "Posix"),
        .target(name: "CEmbeddedFiles"),
        .target(name: "EmbeddedFiles", dependencies: ["CEmbeddedFiles"]),
        .target(name: "Cryptography", dependencies: ["COpenSSL"]),
        .target(name: "PasskeyVerifier", dependencies: ["Cryptography", "WireFormats"]),
        .target(name: "OAuth", dependencies: ["Cryptography", "WireFormats"]),
        .target(name: "Inspection", dependencies: ["Cryptography", "PasskeyVerifier", "WireFormats"]),

        .target(name: "LatchkeyClient", dependencies: ["LatchkeyProtocol"]),
        .target(name: "LatchkeyTesting", dependencies: ["LatchkeyClient"]),

        .target(name: "Addresses", dependencies: ["Posix", "WireFormats"]),
        .target(name: "HTTP", dependencies: ["WireFormats"]),
        .target(name: "Observability", dependencies: ["Posix", "WireFormats"]),
        .target(name: "MariaDB", dependencies: ["Addresses", "CMariaDB", "Posix", "WireFormats"]),
        .target(name: "FastCGI", dependencies: ["Addresses", "CFastCGI", "HTTP", "Posix", "WireFormats"]),
        .target(
            name: "Accounts",
            dependencies: [
                "Cryptography", "LatchkeyProtocol", "MariaDB", "OAuth", "PasskeyVerifier", "Posix", "WireFormats",
            ]),
        .target(
            name: "Transfer",
            dependencies: ["Accounts", "Cryptography", "MariaDB", "PasskeyVerifier", "Posix", "WireFormats"]),
        .target(
            name: "Schema",
            dependencies: ["Accounts", "EmbeddedFiles", "MariaDB", "PasskeyVerifier", "Transfer", "WireFormats"]),
        .target(name: "Administration", dependencies: ["Accounts", "MariaDB", "PasskeyVerifier", "WireFormats"]),
        .target(
            name: "Endpoints",
            dependencies: [
                "Accounts", "Cryptography", "HTTP", "LatchkeyProtocol", "MariaDB", "Observability", "PasskeyVerifier",
                "Settings", "WireFormats",
            ]),
        .target(
            name: "Pages",
            dependencies: ["Cryptography", "EmbeddedFiles", "Endpoints", "HTTP", "Posix", "Settings", "WireFormats"]),
        .target(
            name: "Dialects",
            dependencies: [
                "Accounts", "Endpoints", "HTTP", "LatchkeyProtocol", "Pages", "PasskeyVerifier", "Settings",
                "WireFormats",
            ]),
        .target(
            name: "API",
            dependencies: [
                "Accounts", "Administration", "Endpoints", "HTTP", "LatchkeyProtocol", "MariaDB", "Observability",
                "PasskeyVerifier", "Settings", "WireFormats",
            ]),

        .target(name: "OpenAPI", dependencies: ["Accounts", "Endpoints", "HTTP", "Settings", "WireFormats"]),
        .target(name: "Settings", dependencies: ["Addresses", "Posix", "WireFormats"]),
        .target(
            name: "Apps",
            dependencies: [
                "Accounts", "Administration", "Cryptography", "Endpoints", "HTTP", "MariaDB", "OAuth",
                "PasskeyVerifier", "Settings", "WireFormats",
            ]),
        .target(
            name: "OpenIDConnect",
            dependencies: [
                "Accounts", "Apps", "Cryptography", "Endpoints", "HTTP", "MariaDB", "OAuth", "Pages", "Posix",
                "Settings", "WireFormats",
            ]),
        .target(
            name: "LatchkeyServer",
            dependencies: [
                "API", "Accounts", "Addresses", "Administration", "Apps", "Dialects", "Endpoints", "FastCGI", "MariaDB",
                "Observability", "OpenAPI", "OpenIDConnect", "Pages", "PasskeyVerifier", "Posix", "Schema", "Settings",
                "WireFormats",
            ]),
        .target(
            name: "Doctor",
            dependencies: [
                "Accounts", "Addresses", "Apps", "LatchkeyServer", "MariaDB", "NginxSite", "OpenIDConnect", "Pages",
                "PasskeyVerifier", "Posix", "Schema", "Settings", "WireFormats",
            ]),
        .target(
            name: "NginxSite",
            dependencies: [
                "Addresses", "Cryptography", "Dialects", "EmbeddedFiles", "Endpoints", "FastCGI", "LatchkeyServer",
                "Pages", "Posix", "Settings", "WireFormats",
            ]),
        .target(name: "LocalServers", dependencies: ["Addresses", "NginxSite", "Posix", "Settings", "WireFormats"]),
        .executableTarget(
            name: "latchkey",
            dependencies: [
                "API", "Accounts", "Addresses", "Administration", "Apps", "Doctor", "EmbeddedFiles", "Endpoints",
                "Inspection", "LatchkeyServer", "LocalServers", "MariaDB", "NginxSite", "OAuth", "OpenIDConnect",
                "PasskeyVerifier", "Posix", "Schema", "Settings", "Transfer", "WireFormats",
            ]),

        .target(
            name: "SoftwareAuthenticator",
            dependencies: ["COpenSSL", "Cryptography", "PasskeyVerifier", "WireFormats"],
            path: "Tests/Support/SoftwareAuthenticator"),
        .target(
            name: "Fuzzing",
            dependencies: [
                "Cryptography", "OAuth", "PasskeyVerifier", "Posix", "SoftwareAuthenticator", "WireFormats",
            ],
            path: "Tests/Support/Fuzzing"),
        .target(
            name: "Harness",
            dependencies: [
                "Addresses", "Cryptography", "LocalServers", "NginxSite", "Posix", "Settings", "SoftwareAuthenticator",
                "WireFormats",
            ],
            path: "Tests/Support/Harness"),
        .target(name: "Browser", dependencies: ["Harness", "Posix", "WireFormats"], path: "Tests/Support/Browser"),
        .target(
            name: "InProcess",
            dependencies: [
                "Accounts", "Endpoints", "HTTP", "Harness", "LatchkeyServer", "MariaDB", "Observability", "Pages",
                "Posix", "Schema", "Settings", "SoftwareAuthenticator", "WireFormats",
            ], path: "Tests/Support/InProcess"),
        .testTarget(
            name: "AccountsTests",
            dependencies: [
                "Accounts", "Administration", "Endpoints", "HTTP", "Harness", "InProcess", "LatchkeyServer", "MariaDB",
                "Pages", "PasskeyVerifier", "Settings", "SoftwareAuthenticator", "WireFormats",
            ]),
        .testTarget(
            name: "BrowserTests", dependencies: ["Browser", "Harness", "NginxSite", "Posix", "Settings", "WireFormats"]),
        .executableTarget(
            name: "Benchmark",
            dependencies: [
                "COpenSSL", "Cryptography", "Harness", "PasskeyVerifier", "Posix", "Settings", "SoftwareAuthenticator",
                "WireFormats",
            ], path: "Tests/Tools/Benchmark"),
        .testTarget(
            name: "ServerTests",
            dependencies: [
                "Addresses", "Browser", "Cryptography", "EmbeddedFiles", "Endpoints", "Harness", "LatchkeyServer",
                "NginxSite", "OpenAPI", "Pages", "PasskeyVerifier", "Posix", "Settings", "SoftwareAuthenticator",
                "WireFormats",
            ]),
        .target(
            name: "Faults",
            dependencies: [
                "Addresses", "FastCGI", "Harness", "LocalServers", "MariaDB", "Posix", "Settings",
                "SoftwareAuthenticator", "WireFormats",
            ], path: "Tests/Support/Faults"),
        .executableTarget(
            name: "FaultDrill",
            dependencies: [
                "Addresses", "Faults", "Harness", "Posix", "Settings", "SoftwareAuthenticator", "WireFormats",
            ],
            path: "Tests/Tools/FaultDrill"),
        .testTarget(
            name: "FastCGITests", dependencies: ["Addresses", "FastCGI", "Faults", "HTTP", "Harness", "Posix"]),
        .testTarget(name: "MariaDBTests", dependencies: ["Addresses", "Faults", "Harness", "MariaDB", "Posix"]),
        .testTarget(
            name: "FaultTests",
            dependencies: [
                "Accounts", "Addresses", "FastCGI", "Faults", "HTTP", "Harness", "LatchkeyServer", "MariaDB",
                "PasskeyVerifier", "Posix", "Schema", "Settings", "SoftwareAuthenticator", "WireFormats",
            ]),
        .target(name: "ExampleApp", dependencies: ["LatchkeyClient"], path: "docs/examples/swiftui/Model"),
        .testTarget(
            name: "ClientTests",
            dependencies: [
                "ExampleApp", "Harness", "LatchkeyClient", "LatchkeyTesting", "Posix", "Settings", "WireFormats",
            ]),
        .testTarget(
            name: "OpenIDTests",
            dependencies: [
                "Accounts", "Cryptography", "Harness", "OAuth", "OpenIDConnect", "Posix", "Settings",
                "SoftwareAuthenticator", "WireFormats",
            ]),
        .testTarget(name: "RealAppTests", dependencies: ["Browser", "Harness", "Posix", "Settings", "WireFormats"]),
        .testTarget(name: "WireFormatsTests", dependencies: ["WireFormats"]),
        .testTarget(
            name: "CryptographyTests",
            dependencies: ["COpenSSL", "Cryptography", "PasskeyVerifier", "SoftwareAuthenticator", "WireFormats"]),
        .testTarget(
            name: "PasskeyVerifierTests",
            dependencies: [
                "Cryptography", "Fuzzing", "Inspection", "PasskeyVerifier", "SoftwareAuthenticator", "WireFormats",
            ]),
    ],
    swiftLanguageModes: [.v6]
)

for target in package.targets where target.type != .system {
    target.swiftSettings = [.enableUpcomingFeature("MemberImportVisibility")]
}
