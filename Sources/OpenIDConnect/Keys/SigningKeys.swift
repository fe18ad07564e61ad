import Accounts
import FoundationEssentials
import LatchkeyCrypto
import LatchkeyWire
import MariaDB
import OAuth
import Posix
import Settings

/// Makes, publishes and rotates the keys that sign ID tokens.
///
/// A spare key is always published beside the one that signs. So a rotation can switch at once to a key that every
/// app already has in its cached key set.
package struct SigningKeys: Service {
    /// Making keys is costly, so one thread makes the first ones while the others wait.
    private static let firstUse: Locked<Void> = Locked(())

    package let work: Work
    private let secretFile: SecretFile

    package init(work: Work, secretFile: SecretFile) {
        self.work = work
        self.secretFile = secretFile
    }

    /// The keys that apps need: the one that signs, later ones, and earlier ones whose tokens may still be in use.
    func published() throws -> [JSONWebKey] {
        try stored().since(now - ProviderLimits.keyRetention).map(\.publicKey)
    }

    func current() throws -> StoredKey {
        guard let key = try stored().signing(at: now) else { throw unreadable }
        return key
    }

    func decrypt(_ key: StoredKey) throws(SecretFileError) -> RSASigningKey {
        guard let der = try secretFile.read().decrypt(key.encrypted, label: Array(key.publicKey.id.utf8)),
            let signingKey = RSASigningKey(der: der)
        else { throw unreadable }
        return signingKey
    }

    /// Throws `SecretFileError` unless this host can sign. Returns the key's id, or nil if none has been needed yet.
    package func check() throws -> String? {
        _ = try secretFile.read()
        guard let key = try database.signingKeys.all().signing(at: now) else { return nil }
        _ = try decrypt(key)
        return key.publicKey.id
    }

    /// Lets the spare key sign, and publishes a new spare. Returns the key that takes over, and when.
    package func rotate() throws -> (id: String, signsFrom: Date) {
        let keys = try stored()
        guard let current = keys.signing(at: now), let spare = keys.last else { throw unreadable }
        // On a host with the wrong secret file, the new key would be one that no other host can read.
        _ = try decrypt(spare)
        if let waiting = keys.first(where: { $0.serial > current.serial }), let time = waiting.signsFrom {
            return (waiting.publicKey.id, time)
        }
        let isKnownToApps = spare.createdAt <= current.createdAt
        let time = isKnownToApps ? now : max(now, spare.createdAt + ProviderLimits.keyNotice)
        let next = try make(serial: spare.serial + 1, signsFrom: nil)
        // An ID token can come back as a hint for as long as its session lasts.
        let needed = keys.since(now - max(policy.lifetimes.session, ProviderLimits.keyRetention))
        try database.transaction {
            try database.signingKeys.insert([next])
            try database.signingKeys.schedule(spare.serial, from: time)
            try database.signingKeys.deleteAll(before: needed.first?.serial ?? 0)
            try work.audit.record(.rotateSigningKey, about: nil, detail: spare.publicKey.id)
        }
        return (spare.publicKey.id, time)
    }

    /// Discards every key at once, for when the secret file is lost or has leaked.
    package func replaceAll() throws -> (id: String, signsFrom: Date) {
        let pair = try makePair(after: database.signingKeys.all().last?.serial ?? 0)
        try database.transaction {
            try database.signingKeys.insert(pair)
            try database.signingKeys.deleteAll(before: pair[0].serial)
            try work.audit.record(
                .rotateSigningKey, about: nil, detail: "\(pair[0].publicKey.id); all others discarded")
        }
        return (pair[0].publicKey.id, now)
    }

    /// Makes the first keys if there are none.
    private func stored() throws -> [StoredKey] {
        let keys = try work.rows(for: .all, in: StoredKey.lookup).map { try StoredKey($0) }
        guard keys.isEmpty else { return keys }
        try work.requireAlone()
        do {
            try Self.firstUse.withLock { _ in
                if try database.signingKeys.all().isEmpty { try database.signingKeys.insert(makePair(after: 0)) }
            }
        } catch let error as DatabaseError where error.kind == .duplicate(key: "PRIMARY") {
            // Another host made them first.
        }
        return try database.signingKeys.all()
    }

    private func makePair(after serial: Int) throws -> [StoredKey] {
        [try make(serial: serial + 1, signsFrom: now), try make(serial: serial + 2, signsFrom: nil)]
    }

    private func make(serial: Int, signsFrom: Date?) throws -> StoredKey {
        let secret = try secretFile.read()
        let key = try RSASigningKey.generate()
        let publicKey = JSONWebKey(of: key)
        let encrypted = secret.encrypt(try key.der(), label: Array(publicKey.id.utf8))
        return StoredKey(
            serial: serial, publicKey: publicKey, encrypted: encrypted, createdAt: now, signsFrom: signsFrom)
    }

    private var unreadable: SecretFileError {
        SecretFileError(
            problem: "The secret file \(secretFile.path) is not the one that encrypted the signing keys.",
            fix: "Copy the right one from another host or a backup. If it is lost, run: latchkey apps rotate-key --now")
    }
}
