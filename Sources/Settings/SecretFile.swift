import LatchkeyCrypto
import LatchkeyWire
import Posix

/// Why a stored key cannot be opened, and what the operator can do about it.
package struct SecretFileError: ExplainedError {
    package let problem: String
    package let fix: String

    package var explanation: Explanation {
        (503, "signing_key_unavailable", "The provider cannot use its signing key. Its log has the cause.")
    }

    package init(problem: String, fix: String) {
        self.problem = problem
        self.fix = fix
    }

    package var description: String { problem + " " + fix }
}

/// The file whose key encrypts the keys that sign tokens and webhooks, so that the database alone can forge neither.
package struct SecretFile: Sendable {
    private static let sizeLimit: Int = 1024

    package let path: String

    package init(_ settings: Settings) {
        path = settings.secretFile
    }

    /// Makes the file unless it exists.
    package func createIfAbsent() throws(SystemError) {
        guard !Files.exists(path) else { return }
        let line = Base64.standard(SecureRandom.bytes(EncryptionKey.size)) + "\n"
        try Files.write(Array(line.utf8), to: path, mode: 0o600)
    }

    package func read() throws(SecretFileError) -> EncryptionKey {
        let fix =
            "Copy it from another host or a backup, readable by the pool's user. "
            + "If there is none, make it with: openssl rand -base64 32"
        let bytes: [UInt8]
        do {
            bytes = try Files.read(path, limit: Self.sizeLimit)
        } catch {
            throw SecretFileError(problem: "\(Key.secretFile.name) cannot be used. \(error)", fix: fix)
        }
        let text = String(decoding: bytes.trimmingPrefix("\u{FEFF}".utf8), as: UTF8.self).trimmed
        guard let key = Base64.decode(text).flatMap(EncryptionKey.init) else {
            throw SecretFileError(problem: "The secret file \(path) is not 32 bytes in base64.", fix: fix)
        }
        return key
    }
}
