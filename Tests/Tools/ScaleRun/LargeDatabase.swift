import Harness

/// The rows of a busy site at any released schema, made by the database itself.
struct LargeDatabase {
    static let actor: String = "an-administrator"
    static let deleted: String = "a-leaver"

    /// Each has a passkey, and a third have a session. One in a hundred is in `staff`, or has a device-bound key.
    /// Half are in `members`, one in a thousand is in `board`, and one in ten has no username.
    /// The names in `nines` come last in the alphabet.
    let accounts: Int

    /// Spread over 89 days. One in fifty is a refusal, of some twenty kinds, and the latest 1,000 of every second
    /// refusal name no account.
    var events: Int { accounts * 10 }
    /// That many of the events belong to one account.
    var longHistory: Int { events / 5 }

    /// The account `ada` is one of many. `longHistoryOwner` must exist already.
    func fill(_ database: Database, longHistoryOwner: String) throws {
        try database.sql(
            """
            SET foreign_key_checks = 0, unique_checks = 0, @now = UTC_TIMESTAMP(3);
            INSERT INTO user (id, id_key, username, username_key, display_name, creation_date)
            SELECT id, id, IF(seq % 10 = 7, NULL, name), IF(seq % 10 = 7, NULL, name), name, @now - INTERVAL 200 DAY
            FROM (
                SELECT seq, MD5(seq) AS id, IF(seq = 300, 'ada', CONCAT('person', seq)) AS name
                FROM seq_1_to_\(accounts)
            ) s
            ORDER BY id;

            INSERT INTO usercredential (id, user_id, credential_id, public_key, backup_eligible, last_used_at)
            SELECT seq + 1000, MD5(seq), SHA1(seq), REPEAT('A', 103), IF(seq % 1000 = 1, NULL, seq % 100 <> 2),
                @now - INTERVAL seq % 120 DAY
            FROM seq_1_to_\(accounts);

            INSERT INTO usergroup (user_id, name) SELECT MD5(seq), 'staff' FROM seq_100_to_\(accounts)_step_100;
            INSERT INTO usergroup (user_id, name) SELECT MD5(seq), 'members' FROM seq_2_to_\(accounts)_step_2;
            INSERT INTO usergroup (user_id, name) SELECT MD5(seq), 'board' FROM seq_1000_to_\(accounts)_step_1000;
            INSERT INTO usergroup (user_id, name) SELECT id, 'nines' FROM user WHERE display_name LIKE 'person9%';

            INSERT INTO usersession (id, user_id, passkey_id, token_hash, from_browser, created_at, checked_at,
                last_seen_at, address, user_agent)
            SELECT UNHEX(CONCAT(LPAD(HEX((UNIX_TIMESTAMP() - 86400) * 1000), 12, '0'), LPAD(HEX(seq), 20, '0'))),
                MD5(seq), seq + 1000, UNHEX(SHA2(seq, 256)), FALSE, @now, @now, @now, '192.0.2.1', 'generated'
            FROM seq_3_to_\(accounts)_step_3;

            TRUNCATE event;
            INSERT INTO event (at, action, refusal, anonymous, user_id, detail, address, user_agent)
            SELECT @now - INTERVAL (\(events) - seq) * (89 * 86400 / \(events)) SECOND,
                CASE WHEN seq % 1000 = 2 THEN 'add_passkey' WHEN seq % 250 = 101 THEN 'confirm'
                    WHEN seq % 250 = 151 THEN 'sign_up' ELSE 'sign_in' END,
                CASE WHEN seq % 100000 = 1 THEN 'counter_regressed' WHEN seq % 50 = 1 THEN
                    ELT(seq DIV 50 % 7 + 1, 'origin_mismatch', 'challenge_expired', 'challenge_used', 'challenge_invalid',
                        'unknown_credential', 'rp_id_mismatch', 'user_not_verified') END,
                seq % 50 = 1,
                CASE WHEN seq % 5 = 0 THEN '\(longHistoryOwner)'
                    WHEN seq % 100 <> 51 OR seq <= \(events - 100_000) THEN MD5(seq DIV 7 % \(accounts) + 1) END,
                IF(seq % 1000 = 2, 'link', NULL), '192.0.2.1', 'generated'
            FROM seq_1_to_\(events);

            ANALYZE TABLE user, usercredential, usergroup, usersession, event;
            """)
    }

    /// Adds what the first release has no columns for: emails, managed accounts, actors and a deleted account's events.
    func addLaterColumns(to database: Database) throws {
        try database.sql(
            """
            UPDATE user SET account_email = CONCAT('mail', id, '@example.test'), email_key = account_email
            WHERE CRC32(id) % 3 = 0;
            UPDATE user SET account_external_id = id WHERE display_name LIKE '%555';
            UPDATE event JOIN seq_3_to_\(events)_step_970 ON id = seq SET actor_kind = 'key', actor_id = '\(Self.actor)';
            UPDATE event SET user_id = NULL, former_user_id = '\(Self.deleted)' WHERE user_id = MD5(2);
            INSERT INTO retired VALUES ('user', UNHEX(SHA2('\(Self.deleted)', 256)));
            ANALYZE TABLE user, event;
            """)
    }

    /// The count and a checksum of each table's rows.
    func fingerprint(of database: Database, withLaterColumns: Bool) throws -> [[String]] {
        let (user, event) =
            withLaterColumns ? (", account_email, account_external_id", ", actor_id, former_user_id") : ("", "")
        let columns = [
            "user": "id, username, username_key, display_name, creation_date" + user,
            "usercredential": "id, user_id, credential_id, public_key, backup_eligible, last_used_at",
            "usergroup": "user_id, name", "usersession": "HEX(id), user_id, passkey_id, HEX(token_hash), last_seen_at",
            "event": "id, at, action, refusal, anonymous, user_id, detail, address" + event,
        ]
        return try database.sql(
            columns.sorted(by: <).map { "SELECT COUNT(*), SUM(CRC32(CONCAT_WS('|', \($1)))) FROM \($0);" }.joined())
    }
}
