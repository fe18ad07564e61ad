import Foundation
import LatchkeyCrypto
import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator

/// Accounts that each have a passkey and a session. All of it follows from an account's number, so a client can draw
/// any account at random without remembering a million of them.
struct Population: Sendable {
    let count: Int
    /// Shared among the accounts, since making keys is slow. The server loads the key afresh for every sign-in.
    private let keys: [PrivateKey] = (0..<256).map { _ in PrivateKey() }
    private let sessionPrefix: String = String(format: "%012llX", Int64(Date().timeIntervalSince1970 - 86_400) * 1000)

    func randomNumber() -> Int { Int.random(in: 1...count) }

    func passkey(_ number: Int, origin: String) -> Passkey {
        var passkey = Passkey(rpID: "localhost", origin: origin, key: keys[number % keys.count])
        passkey.id = credentialID(number)
        passkey.userHandle = Array(userID(number).utf8)
        return passkey
    }

    /// The session cookie's value, and the token.
    func secrets(_ number: Int) -> (cookie: String, token: String) {
        let id = Hex.decode(sessionPrefix + String(format: "%020llX", Int64(number))) ?? []
        return (Base64.url(id + Array(repeating: 1, count: 32)), Base64.url(id + Array(repeating: 2, count: 32)))
    }

    func writeImportFile(to path: String) throws {
        try Data().write(to: URL(fileURLWithPath: path))
        let file = try FileHandle(forWritingTo: URL(fileURLWithPath: path))
        let publicKeys = keys.map { Base64.url($0.cose.encoded) }
        for number in 1...count {
            let passkey: JSON = [
                "id": Base64.url(credentialID(number)), "publicKey": publicKeys[number % keys.count],
                "backupEligible": true, "backedUp": true,
            ]
            let line: JSON = ["version": 1, "id": userID(number), "username": "user\(number)", "passkeys": [passkey]]
            try file.write(contentsOf: line.bytes + [UInt8(ascii: "\n")])
        }
        try file.close()
    }

    /// Stores the sessions that `secrets` opens.
    var sessionsSQL: String {
        """
        INSERT INTO usersession (id, user_id, passkey_id, cookie_hash, token_hash, from_browser, created_at,
            checked_at, last_seen_at, address, user_agent)
        SELECT s.id, c.user_id, c.id, UNHEX(SHA2(CONCAT(s.id, REPEAT(0x01, 32)), 256)),
            UNHEX(SHA2(CONCAT(s.id, REPEAT(0x02, 32)), 256)), FALSE, UTC_TIMESTAMP(), UTC_TIMESTAMP(),
            UTC_TIMESTAMP(), '127.0.0.1', 'benchmark'
        FROM (
            SELECT UNHEX(CONCAT('\(sessionPrefix)', LPAD(HEX(seq), 20, '0'))) AS id, LEFT(SHA2(seq, 256), 32) AS user_id
            FROM seq_1_to_\(count)
        ) s STRAIGHT_JOIN usercredential c ON c.user_id = s.user_id COLLATE utf8mb4_unicode_ci
        """
    }

    private func seed(_ number: Int) -> [UInt8] { SHA256.hash(Array(String(number).utf8)) }
    private func credentialID(_ number: Int) -> [UInt8] { Array(seed(number).suffix(20)) }
    private func userID(_ number: Int) -> String { Hex.encode(Array(seed(number).prefix(16))) }
}
