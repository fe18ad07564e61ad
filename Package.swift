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
        .systemLibrary(name: "CCurl", providers: [.apt(["libcurl4-openssl-dev"])]),
        .systemLibrary(name: "CFastCGI", providers: [.apt(["libfcgi-dev"])]),
        .systemLibrary(name: "CMariaDB", providers: [.apt(["libmariadb-dev"])]),
        .systemLibrary(name: "CQREncode", providers: [.apt(["libqrencode-dev"])]),
        .systemLibrary(
            name: "LatchkeyOpenSSL", pkgConfig: "libcrypto", providers: [.apt(["libssl-dev"]), .brew(["openssl@3"])]),

        .target(name: "LatchkeyWire"),
        .target(name: "LatchkeyProtocol"),
        .target(name: "Posix"),
        .target(name: "CEmbeddedFiles"),
        .target(name: "EmbeddedFiles", dependencies: ["CEmbeddedFiles"]),
        .target(name: "LatchkeyCrypto", dependencies: ["LatchkeyOpenSSL"]),
        .target(name: "PasskeyVerifier", dependencies: ["LatchkeyCrypto", "LatchkeyWire"]),
        .target(name: "OAuth", dependencies: ["LatchkeyCrypto", "LatchkeyWire"]),
        .target(name: "Inspection", dependencies: ["LatchkeyCrypto", "LatchkeyWire", "PasskeyVerifier"]),

        .target(name: "LatchkeyClient", dependencies: ["LatchkeyProtocol"]),
        .target(name: "LatchkeyTesting", dependencies: ["LatchkeyClient"]),

        .target(name: "Addresses", dependencies: ["LatchkeyWire", "Posix"]),
        .target(name: "HTTP", dependencies: ["LatchkeyWire"]),
        .target(name: "Observability", dependencies: ["LatchkeyWire", "Posix"]),
        .target(name: "MariaDB", dependencies: ["Addresses", "CMariaDB", "LatchkeyWire", "Posix"]),
        .target(name: "FastCGI", dependencies: ["Addresses", "CFastCGI", "HTTP", "LatchkeyWire", "Posix"]),
        .target(
            name: "Accounts",
            dependencies: ["LatchkeyCrypto", "LatchkeyProtocol", "LatchkeyWire", "MariaDB", "PasskeyVerifier", "Posix"]),
        .target(
            name: "Transfer",
            dependencies: ["Accounts", "LatchkeyCrypto", "LatchkeyWire", "MariaDB", "PasskeyVerifier", "Posix"]),
        .target(
            name: "Schema",
            dependencies: ["Accounts", "EmbeddedFiles", "LatchkeyWire", "MariaDB", "PasskeyVerifier", "Transfer"]),
        .target(
            name: "Backup",
            dependencies: ["Accounts", "Addresses", "LatchkeyCrypto", "LatchkeyWire", "MariaDB", "Posix", "Schema"]),
        .target(name: "Administration", dependencies: ["Accounts", "LatchkeyWire", "MariaDB", "PasskeyVerifier"]),
        .target(
            name: "Endpoints",
            dependencies: [
                "Accounts", "HTTP", "LatchkeyCrypto", "LatchkeyProtocol", "LatchkeyWire", "MariaDB", "Observability",
                "PasskeyVerifier", "Settings",
            ]),
        .target(
            name: "Pages",
            dependencies: [
                "Accounts", "EmbeddedFiles", "Endpoints", "HTTP", "LatchkeyCrypto", "LatchkeyWire", "Posix", "Settings",
            ]),
        .target(
            name: "Dialects",
            dependencies: [
                "Accounts", "Endpoints", "HTTP", "LatchkeyProtocol", "LatchkeyWire", "Pages", "PasskeyVerifier",
                "Settings",
            ]),
        .target(
            name: "API",
            dependencies: [
                "Accounts", "Administration", "Apps", "Endpoints", "HTTP", "LatchkeyProtocol", "LatchkeyWire",
                "MariaDB", "Observability", "OpenIDConnect", "PasskeyVerifier", "PersonalTokens", "QRCodes", "Settings",
            ]),

        .target(name: "QRCodes", dependencies: ["CQREncode"]),
        .target(
            name: "PersonalTokens",
            dependencies: [
                "Accounts", "Administration", "Apps", "LatchkeyProtocol", "LatchkeyWire", "MariaDB", "OAuth",
            ]),
        .target(
            name: "OtherDevice",
            dependencies: [
                "Accounts", "Apps", "Endpoints", "HTTP", "LatchkeyCrypto", "LatchkeyWire", "MariaDB", "OAuth", "Pages",
                "QRCodes", "Settings",
            ]),
        .target(name: "OpenAPI", dependencies: ["Accounts", "Endpoints", "HTTP", "LatchkeyWire", "Settings"]),
        .target(name: "Settings", dependencies: ["Addresses", "LatchkeyCrypto", "LatchkeyWire", "Posix"]),
        .target(
            name: "Apps",
            dependencies: [
                "Accounts", "Administration", "Endpoints", "HTTP", "LatchkeyCrypto", "LatchkeyWire", "MariaDB", "OAuth",
                "PasskeyVerifier", "Posix", "Settings",
            ]),
        .target(
            name: "Deliveries",
            dependencies: [
                "Accounts", "Administration", "CCurl", "LatchkeyCrypto", "LatchkeyWire", "MariaDB", "OAuth",
                "Observability", "Posix", "Settings",
            ]),
        .target(
            name: "Gate",
            dependencies: [
                "Accounts", "Apps", "Endpoints", "HTTP", "LatchkeyCrypto", "LatchkeyWire", "MariaDB", "OAuth",
                "OtherDevice", "PersonalTokens", "Settings",
            ]),
        .target(
            name: "OpenIDConnect",
            dependencies: [
                "Accounts", "Apps", "Deliveries", "Endpoints", "HTTP", "LatchkeyCrypto", "LatchkeyWire", "MariaDB",
                "OAuth", "OtherDevice", "Pages", "Posix", "Settings",
            ]),
        .target(
            name: "LatchkeyServer",
            dependencies: [
                "API", "Accounts", "Addresses", "Administration", "Apps", "Deliveries", "Dialects", "Endpoints",
                "FastCGI", "Gate", "LatchkeyWire", "MariaDB", "Observability", "OpenAPI", "OpenIDConnect",
                "OtherDevice", "Pages", "PasskeyVerifier", "Posix", "Schema", "Settings",
            ]),
        .target(
            name: "Doctor",
            dependencies: [
                "Accounts", "Addresses", "Apps", "Backup", "Deliveries", "LatchkeyCrypto", "LatchkeyServer",
                "LatchkeyWire", "MariaDB", "NginxSite", "OAuth", "OpenIDConnect", "Pages", "PasskeyVerifier", "Posix",
                "Schema", "Settings",
            ]),
        .target(
            name: "NginxSite",
            dependencies: [
                "Addresses", "Dialects", "EmbeddedFiles", "Endpoints", "FastCGI", "LatchkeyCrypto", "LatchkeyServer",
                "LatchkeyWire", "Pages", "Posix", "Settings",
            ]),
        .target(
            name: "Setup",
            dependencies: [
                "Accounts", "Addresses", "LatchkeyServer", "LatchkeyWire", "MariaDB", "NginxSite", "Pages", "Posix",
                "Schema", "Settings",
            ]),
        .target(name: "LocalServers", dependencies: ["Addresses", "LatchkeyWire", "NginxSite", "Posix", "Settings"]),
        .executableTarget(
            name: "latchkey",
            dependencies: [
                "API", "Accounts", "Addresses", "Administration", "Apps", "Backup", "Deliveries", "Doctor",
                "EmbeddedFiles", "Endpoints", "Inspection", "LatchkeyProtocol", "LatchkeyServer", "LatchkeyWire",
                "LocalServers", "MariaDB", "NginxSite", "OAuth", "OpenIDConnect", "PasskeyVerifier", "PersonalTokens",
                "Posix", "QRCodes", "Schema", "Settings", "Setup", "Transfer",
            ]),

        .target(
            name: "SoftwareAuthenticator",
            dependencies: ["LatchkeyCrypto", "LatchkeyOpenSSL", "LatchkeyWire", "PasskeyVerifier"],
            path: "Tests/Support/SoftwareAuthenticator"),
        .target(
            name: "Fuzzing",
            dependencies: [
                "LatchkeyCrypto", "LatchkeyWire", "OAuth", "PasskeyVerifier", "Posix", "SoftwareAuthenticator",
            ], path: "Tests/Support/Fuzzing"),
        .target(
            name: "Harness",
            dependencies: [
                "Addresses", "LatchkeyCrypto", "LatchkeyWire", "LocalServers", "NginxSite", "Posix", "Settings",
                "SoftwareAuthenticator",
            ], path: "Tests/Support/Harness"),
        .target(name: "Browser", dependencies: ["Harness", "LatchkeyWire", "Posix"], path: "Tests/Support/Browser"),
        .target(
            name: "InProcess",
            dependencies: [
                "Accounts", "Endpoints", "HTTP", "Harness", "LatchkeyServer", "LatchkeyWire", "MariaDB",
                "Observability", "Pages", "Posix", "Schema", "Settings", "SoftwareAuthenticator",
            ], path: "Tests/Support/InProcess"),
        .testTarget(
            name: "AccountsTests",
            dependencies: [
                "Accounts", "Administration", "Apps", "Endpoints", "HTTP", "Harness", "InProcess", "LatchkeyServer",
                "LatchkeyWire", "MariaDB", "Pages", "PasskeyVerifier", "Posix", "Settings", "SoftwareAuthenticator",
            ]),
        .testTarget(name: "BrowserTests", dependencies: ["Browser", "Harness", "LatchkeyWire", "Posix", "Settings"]),
        .executableTarget(
            name: "Benchmark",
            dependencies: [
                "Harness", "LatchkeyCrypto", "LatchkeyOpenSSL", "LatchkeyWire", "PasskeyVerifier", "Posix",
                "SoftwareAuthenticator",
            ], path: "Tests/Tools/Benchmark"),
        .testTarget(
            name: "ServerTests",
            dependencies: [
                "Addresses", "Backup", "Browser", "EmbeddedFiles", "Endpoints", "Harness", "LatchkeyCrypto",
                "LatchkeyServer", "LatchkeyWire", "NginxSite", "OpenAPI", "Pages", "PasskeyVerifier", "Posix",
                "Settings", "SoftwareAuthenticator",
            ]),
        .target(
            name: "Faults",
            dependencies: [
                "Addresses", "FastCGI", "Harness", "LatchkeyWire", "LocalServers", "MariaDB", "Posix", "Settings",
                "SoftwareAuthenticator",
            ], path: "Tests/Support/Faults"),
        .executableTarget(name: "FaultDrill", dependencies: ["Faults"], path: "Tests/Tools/FaultDrill"),
        .executableTarget(
            name: "ScaleRun", dependencies: ["Harness", "LatchkeyWire", "Posix", "Settings"],
            path: "Tests/Tools/ScaleRun"),
        .testTarget(
            name: "FastCGITests", dependencies: ["Addresses", "FastCGI", "Faults", "HTTP", "Harness", "Posix"]),
        .testTarget(name: "MariaDBTests", dependencies: ["Addresses", "Faults", "Harness", "MariaDB", "Posix"]),
        .testTarget(
            name: "FaultTests",
            dependencies: [
                "Accounts", "Addresses", "FastCGI", "Faults", "HTTP", "Harness", "LatchkeyServer", "LatchkeyWire",
                "MariaDB", "PasskeyVerifier", "Posix", "Schema", "Settings", "SoftwareAuthenticator",
            ]),
        .target(name: "ExampleApp", dependencies: ["LatchkeyClient"], path: "docs/examples/swiftui/Model"),
        .testTarget(
            name: "ClientTests",
            dependencies: [
                "API", "ExampleApp", "Harness", "LatchkeyClient", "LatchkeyTesting", "LatchkeyWire", "PasskeyVerifier",
                "Posix", "Settings",
            ]),
        .testTarget(
            name: "OpenIDTests",
            dependencies: [
                "Accounts", "Apps", "Deliveries", "Harness", "LatchkeyCrypto", "LatchkeyServer", "LatchkeyWire",
                "OAuth", "OpenIDConnect", "Posix", "Settings", "SoftwareAuthenticator",
            ]),
        .testTarget(name: "RealAppTests", dependencies: ["Browser", "Harness", "LatchkeyWire", "Posix", "Settings"]),
        .testTarget(name: "WireFormatsTests", dependencies: ["LatchkeyWire"]),
        .testTarget(
            name: "CryptographyTests",
            dependencies: [
                "LatchkeyCrypto", "LatchkeyOpenSSL", "LatchkeyWire", "PasskeyVerifier", "SoftwareAuthenticator",
            ]),
        .testTarget(
            name: "PasskeyVerifierTests",
            dependencies: [
                "Fuzzing", "Inspection", "LatchkeyCrypto", "LatchkeyWire", "PasskeyVerifier", "SoftwareAuthenticator",
            ]),
    ],
    swiftLanguageModes: [.v6]
)

for target in package.targets where target.type != .system {
    target.swiftSettings = [.enableUpcomingFeature("MemberImportVisibility")]
}
