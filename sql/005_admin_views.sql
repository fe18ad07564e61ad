-- Views for people who ask questions in SQL. Times are UTC. They show no secret, hash or unfinished sign-up.
-- They run with the reader's own rights, so they outlive the database user who made them.

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_accounts AS
SELECT u.id AS user_id, u.username, u.display_name, u.disabled,
    (SELECT GROUP_CONCAT(g.name ORDER BY g.name) FROM usergroup g WHERE g.user_id = u.id) AS group_names,
    (SELECT COUNT(*) FROM usercredential c WHERE c.user_id = u.id) AS passkeys,
    (SELECT COUNT(*) FROM usersession s WHERE s.user_id = u.id) AS sessions,
    (SELECT COUNT(*) FROM usergrant r WHERE r.user_id = u.id AND r.kind = 'recovery') AS recovery_codes,
    u.creation_date AS created_at,
    (SELECT MAX(c.last_used_at) FROM usercredential c WHERE c.user_id = u.id) AS last_used_at
FROM user u
WHERE u.pending_until IS NULL;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_passkeys AS
SELECT c.id AS passkey_id, c.user_id, u.username, c.name, c.credential_id, c.algorithm, c.aaguid,
    NOT c.backup_eligible AS device_bound, c.backed_up, c.user_verified, c.attestation_format, c.attestation_trusted,
    c.transports, c.sign_count, c.use_count, c.created_at, c.last_used_at
FROM usercredential c JOIN user u ON u.id = c.user_id;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_sessions AS
SELECT LOWER(HEX(s.id)) AS session_id, s.user_id, u.username, s.passkey_id, c.name AS passkey_name, s.from_browser,
    s.created_at, s.checked_at, s.last_seen_at, s.address, s.user_agent
FROM usersession s JOIN user u ON u.id = s.user_id LEFT JOIN usercredential c ON c.id = s.passkey_id;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_events AS
SELECT e.id AS event_id, e.at, e.user_id, u.username, e.action, e.refusal, e.anonymous, e.detail, e.expected,
    e.received, e.passkey_id, c.name AS passkey_name, e.address, e.user_agent, e.request_id
FROM event e LEFT JOIN user u ON u.id = e.user_id LEFT JOIN usercredential c ON c.id = e.passkey_id;
