import Addresses
import Foundation
import Posix
import Settings

/// A stack whose database a release has made, and whose pool is that release's until `upgrade`.
package final class ReleasedSite {
    package let release: PastRelease
    package let stack: Stack
    private let configuration: String
    private let secret: TemporaryFolder
    private var pool: ChildProcess?

    /// The last release has its OpenID provider on.
    package init(_ release: PastRelease, database: Database? = nil, basePath: String = "/") throws {
        secret = try TemporaryFolder()
        let provider = release == .first ? [:] : try Stack.providerSettings(in: secret)
        self.release = release
        stack = try Stack(provider.merging([.basePath: basePath]) { $1 }, database: database)
        stack.stopPool()
        var values: [Key: String] = [
            .rpID: stack.settings.rpID, .origins: stack.origin, .database: stack.database.url,
            .listen: stack.settings.listen.description, .basePath: basePath,
        ]
        values.merge(provider) { $1 }
        configuration = try stack.folder.write("released.env", SettingsFile.text(values))
        try stack.database.server.sql("DROP DATABASE \(stack.database.name); CREATE DATABASE \(stack.database.name)")
        try run("migrate").checked()
        pool = try ChildProcess(
            [release.program, "serve", "--config", configuration], environment: Programs.environment(),
            output: stack.folder.path + "/pool.log")
        guard waitUntil(seconds: 60, { (try? App(stack).call("health").status) == 200 }) else {
            throw HarnessError("The released pool did not start: \(stack.poolLog)")
        }
    }

    /// Runs a command of the release.
    package func run(_ words: String...) throws -> Outcome {
        try Programs.run([release.program] + words + ["--config", configuration], seconds: 3600)
    }

    package func stopPool() { pool.take()?.stop() }

    /// Stops the released pool, and migrates with today's program.
    package func upgrade() throws {
        stopPool()
        try Programs.run([Programs.latchkey, "migrate", "--config", stack.configuration], seconds: 3600).checked()
    }
}
