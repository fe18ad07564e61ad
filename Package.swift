// swift-tools-version: 6.2
import PackageDescription

let package = Package(
    name: "Latchkey",
    products: [
        .executable(name: "latchkey", targets: ["latchkey"]),
        .library(name: "PasskeyVerifier", targets: ["PasskeyVerifier"]),
    ],
    targets: [
        .systemLibrary(name: "CFastCGI", providers: [.apt(["libfcgi-dev"])]),
        .systemLibrary(name: "CMariaDB", providers: [.apt(["libmariadb-dev"])]),
        .systemLibrary(name: "COpenSSL", providers: [.apt(["libssl-dev"])]),

        .target(name: "WireFormats"),
        .target(name: "Cryptography", dependencies: ["COpenSSL"]),
        .target(name: "PasskeyVerifier", dependencies: ["Cryptography", "WireFormats"]),

        .target(name: "MariaDB", dependencies: ["CMariaDB", "WireFormats"]),
        .target(name: "FastCGI", dependencies: ["CFastCGI", "WireFormats"]),
        .target(name: "Accounts", dependencies: ["MariaDB", "PasskeyVerifier"]),
        .target(name: "API", dependencies: ["Accounts", "FastCGI"]),

        .executableTarget(name: "latchkey", dependencies: ["API"]),
    ],
    swiftLanguageModes: [.v6]
)

for target in package.targets where target.type != .system {
    target.swiftSettings = (target.swiftSettings ?? []) + [.treatAllWarnings(as: .error)]
}
