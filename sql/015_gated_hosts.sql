-- Gated apps, and the cookies and codes that open them. Their secrets are stored only as SHA-256 hashes.

ALTER TABLE app
    ADD COLUMN IF NOT EXISTS gate_origin varchar(270) NULL COMMENT 'Null unless the app is gated',
    ADD COLUMN IF NOT EXISTS gate_host varchar(253) COLLATE utf8mb4_nopad_bin NULL COMMENT 'The host of gate_origin',
    ADD UNIQUE KEY IF NOT EXISTS gate_host (gate_host);

ALTER TABLE usersession DROP COLUMN IF EXISTS gate_hash;

-- One session's cookie for one gated host. A removed app's rows open nothing, and go with their sessions.
CREATE TABLE IF NOT EXISTS gatepass (
    id binary(16) NOT NULL PRIMARY KEY,
    session_id binary(16) NOT NULL,
    app_id varchar(128) CHARACTER SET ascii COLLATE ascii_nopad_bin NOT NULL,
    secret_hash binary(32) NOT NULL COMMENT 'Covers the host too, so it opens no other',
    created_at datetime(3) NOT NULL,
    UNIQUE KEY owner (session_id, app_id),
    KEY app_id (app_id),
    CONSTRAINT gatepass_session FOREIGN KEY (session_id) REFERENCES usersession (id) ON DELETE CASCADE
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

-- A pass on its way to its host. With no foreign key, a revocation does not wait for these rows: a code whose pass has
-- gone delivers nothing.
CREATE TABLE IF NOT EXISTS gatecode (
    code_hash binary(32) NOT NULL PRIMARY KEY COMMENT 'Covers the host too',
    user_id varchar(36) NOT NULL,
    browser_hash binary(32) NOT NULL COMMENT 'Of the cookie that the browser was given when it began',
    sealed_pass varbinary(128) NOT NULL COMMENT 'AES-256-GCM under the code',
    return_path varbinary(4096) NOT NULL,
    expires_at datetime(3) NOT NULL,
    KEY owner (user_id, expires_at),
    KEY expires_at (expires_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

-- A view of its own, because a new column in admin_apps would fail for readers whose role has not been granted again.
CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_gates AS
SELECT a.id AS client_id, a.name, a.gate_origin AS origin, a.group_names,
    (SELECT COUNT(p.session_id) FROM gatepass p WHERE p.app_id = a.id) AS sessions, a.created_at
FROM app a
WHERE a.gate_origin IS NOT NULL;
