import Harness
import Settings
import Testing

/// The suites nested in this one share a stack, and keep apart by giving each user a name of their own.
@Suite(SharedStack()) enum DialectTests {}

struct SharedStack: SuiteTrait, TestScoping {
    /// Of the fingerprint in `apps`, whose base64url has both characters that standard base64 lacks.
    static let androidOrigin: String = "android:apk-key-hash:" + String(repeating: "--__", count: 10) + "--8"
    static let apps: [Key: String] = [
        .appleApps: "ABCDE12345.com.example.app",
        .androidApps: "com.example.app=" + String(repeating: "FB:EF:FF:", count: 10) + "FB:EF",
    ]

    @TaskLocal private static var stack: Stack?

    static var current: Stack {
        get throws { try #require(stack) }
    }

    /// For tests that need other settings.
    static func make(_ overrides: [Key: String]) throws -> Stack {
        try Stack(apps.merging(overrides) { $1 })
    }

    func provideScope(
        for test: Test, testCase: Test.Case?, performing function: @Sendable () async throws -> Void
    ) async throws {
        try await Self.$stack.withValue(Self.make([:]), operation: function)
    }
}
