import Accounts
import LatchkeyWire
import MariaDB

extension Importer {
    /// Reads the two tables of LittleGreenViper/PassKeysDemo's server, and leaves its bearer tokens behind.
    ///
    /// Its app registers the text of `userId` as the user handle, as this server does. Returns how many profiles have
    /// no credential: nobody can sign in to those, so they are left behind too.
    package mutating func add(phpDemo source: Database, afterEachPage: (Tally) -> Void) throws -> Int {
        try source.snapshot {
            try source.forEachRange(of: "c.userId", in: "webauthn_credentials c") { range in
                let accounts = try source.rows(
                    """
                    SELECT c.userId, IFNULL(u.displayName, c.displayName), u.credo, c.credentialId, c.publicKey,
                        c.signCount
                    FROM webauthn_credentials c LEFT JOIN passkeys_demo_users u ON u.userId = c.userId
                    WHERE \(range) ORDER BY c.userId
                    """, Self.account)
                for account in accounts {
                    try add(at: "userId \(account["id"]?.text ?? "")") { _ in account }
                }
                afterEachPage(tally)
            }
            return try source.value(
                """
                SELECT COUNT(*) FROM passkeys_demo_users u
                WHERE NOT EXISTS (SELECT 1 FROM webauthn_credentials c WHERE c.userId = u.userId)
                """) ?? 0
        }
    }

    /// `userId` is unique there, so a row is an account.
    private static func account(_ row: inout Row) throws -> JSON {
        let (id, displayName, credo): (String?, String?, String?) = (try row.next(), try row.next(), try row.next())
        let (credentialID, key, count): (String?, String?, Int?) = (try row.next(), try row.next(), try row.next())
        let passkey: JSON = ["id": credentialID, "publicKey": key, "signCount": count]
        return [
            "version": TransferLine.version, "id": id,
            "userHandle": id.flatMap {
                UserID.handleLengths.contains($0.utf8.count) ? Base64.url(Array($0.utf8)) : nil
            }, "displayName": displayName, "credo": credo,
            "passkeys": [passkey],
        ]
    }
}
