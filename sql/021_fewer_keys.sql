-- Fewer keys for each sign-in and sign-up to write, and one definition for each pair of views.

-- A row with pending_until was an unfinished sign-up, and no account.
SET @deletion = (
    SELECT 'DELETE FROM user WHERE pending_until IS NOT NULL' FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'user' AND column_name = 'pending_until');
EXECUTE IMMEDIATE IFNULL(@deletion, 'DO 0');

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_accounts AS
SELECT u.id AS user_id, u.username, u.display_name, u.disabled,
    (SELECT GROUP_CONCAT(g.name ORDER BY g.name) FROM usergroup g WHERE g.user_id = u.id) AS group_names,
    (SELECT COUNT(*) FROM usercredential c WHERE c.user_id = u.id) AS passkeys,
    (SELECT COUNT(*) FROM usersession s WHERE s.user_id = u.id) AS sessions,
    (SELECT COUNT(*) FROM usergrant r WHERE r.user_id = u.id AND r.kind = 'recovery') AS recovery_codes,
    u.creation_date AS created_at,
    IFNULL((SELECT MAX(c.last_used_at) FROM usercredential c
        WHERE c.user_id = u.id AND (u.removed_passkey_used_at IS NULL OR c.last_used_at > u.removed_passkey_used_at)),
        u.removed_passkey_used_at) AS last_used_at,
    u.account_email AS email, u.account_email_verified AS email_verified, u.account_external_id AS external_id,
    u.helpdesk_opened_at
FROM user u;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_people AS
SELECT user_id, username, display_name, email, email_verified, external_id, disabled, group_names, passkeys,
    created_at, last_used_at, helpdesk_opened_at
FROM admin_accounts;

-- Only a command has an empty address. An event with no actor of its own is the act of the account that it is about.
CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_events AS
SELECT e.id AS event_id, e.at, IFNULL(e.user_id, e.former_user_id) AS user_id,
    IFNULL(u.username, e.former_username) AS username, e.action, e.refusal, e.anonymous, e.detail, e.expected,
    e.received, e.passkey_id, c.name AS passkey_name, e.address, e.user_agent, e.request_id,
    IFNULL(u.account_external_id, e.former_external_id) AS external_id,
    CASE WHEN e.actor_kind IS NOT NULL THEN e.actor_kind WHEN e.address = '' THEN 'command'
        WHEN NOT e.anonymous THEN 'person' END AS actor_kind,
    CASE WHEN e.actor_kind IS NOT NULL THEN e.actor_id
        WHEN NOT e.anonymous AND NOT e.address <=> '' THEN IFNULL(e.user_id, e.former_user_id) END AS actor_id,
    CASE WHEN e.actor_kind IS NOT NULL THEN e.actor_name
        WHEN NOT e.anonymous AND NOT e.address <=> '' THEN COALESCE(u.username, u.display_name, e.former_username)
        END AS actor_name
FROM event e LEFT JOIN user u ON u.id = e.user_id LEFT JOIN usercredential c ON c.id = e.passkey_id;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_audit AS
SELECT event_id, at, action, refusal, anonymous, user_id, username, external_id, actor_kind, actor_id, actor_name,
    detail, passkey_name, address, user_agent, request_id
FROM admin_events;

-- Each column is dropped after its keys, and so without a rebuild of its table.
ALTER TABLE user DROP KEY IF EXISTS pending_until;
ALTER TABLE user DROP COLUMN IF EXISTS pending_until;

ALTER TABLE usergroup
    DROP KEY IF EXISTS has_copies, DROP KEY IF EXISTS username_key, DROP KEY IF EXISTS email_key,
    DROP KEY IF EXISTS display_name;
ALTER TABLE usergroup
    DROP COLUMN IF EXISTS has_copies, DROP COLUMN IF EXISTS copied_username_key,
    DROP COLUMN IF EXISTS copied_email_key, DROP COLUMN IF EXISTS copied_display_name;

ALTER TABLE event
    DROP KEY IF EXISTS action, DROP KEY IF EXISTS subject_kind, DROP KEY IF EXISTS managed,
    DROP KEY IF EXISTS former_user_id, DROP KEY IF EXISTS actor_id, ADD KEY actor_id (actor_id), LOCK = NONE;
ALTER TABLE event DROP COLUMN IF EXISTS of_managed_account;
