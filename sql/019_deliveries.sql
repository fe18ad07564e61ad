-- What Latchkey tells apps and webhooks, and the claims that an app gives to groups.

ALTER TABLE app
    ADD COLUMN IF NOT EXISTS backchannel_logout_uri varchar(500) NULL COMMENT 'Where it is told of sign-outs',
    ADD COLUMN IF NOT EXISTS claims text NULL COMMENT 'One GROUP:NAME=JSON on each line';

-- A session that has signed in to an OpenID app. The row outlives the session, as the app's own session may.
CREATE TABLE IF NOT EXISTS appsession (
    session_id binary(16) NOT NULL,
    app_id varchar(128) CHARACTER SET ascii COLLATE ascii_nopad_bin NOT NULL,
    user_id varchar(36) NOT NULL,
    signed_in_at datetime(3) NOT NULL COMMENT 'The latest time',
    logout enum('pending', 'sent', 'failed', 'unsupported') NULL COMMENT 'Null until the app is to be told',
    PRIMARY KEY (session_id, app_id),
    KEY owner (user_id, app_id, signed_in_at),
    KEY signed_in_at (signed_in_at),
    CONSTRAINT appsession_user FOREIGN KEY (user_id) REFERENCES user (id) ON DELETE CASCADE
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

INSERT IGNORE INTO appsession (session_id, app_id, user_id, signed_in_at)
SELECT z.session_id, z.app_id, s.user_id, MAX(z.checked_at)
FROM appauthorization z JOIN usersession s ON s.id = z.session_id
WHERE z.code_expires_at IS NULL
GROUP BY z.session_id, z.app_id, s.user_id;

CREATE TABLE IF NOT EXISTS webhook (
    id varchar(16) CHARACTER SET ascii COLLATE ascii_nopad_bin NOT NULL PRIMARY KEY,
    url varchar(500) NOT NULL,
    actions text NULL COMMENT 'Comma-separated; null for every action',
    encrypted_key varbinary(64) NOT NULL COMMENT 'AES-256-GCM under the secret file',
    created_at datetime(3) NOT NULL,
    dropped bigint NOT NULL DEFAULT 0 COMMENT 'Deliveries that found no room in the outbox',
    dropped_at datetime(3) NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

-- The outbox. It has no foreign key, since a delivery must outlive the account that it is about, and no counter, whose
-- lock would make sign-ins wait for each other.
CREATE TABLE IF NOT EXISTS delivery (
    kind enum('logout', 'webhook') NOT NULL,
    receiver_id varchar(128) CHARACTER SET ascii COLLATE ascii_nopad_bin NOT NULL COMMENT 'An app.id or a webhook.id',
    event_id bigint NOT NULL DEFAULT 0 COMMENT 'For a webhook',
    session_id binary(16) NOT NULL DEFAULT '' COMMENT 'For a logout',
    user_id varchar(36) NULL COMMENT 'For a logout, until it is given up',
    state enum('new', 'tried', 'abandoned') NOT NULL DEFAULT 'new',
    attempts int NOT NULL DEFAULT 0,
    due_at datetime(3) NOT NULL COMMENT 'The next attempt, or when it was given up',
    gives_up_at datetime(3) NULL COMMENT 'A day after the first attempt',
    error varchar(300) NULL,
    failed_at datetime(3) NULL,
    PRIMARY KEY (kind, receiver_id, event_id, session_id),
    KEY queue (kind, receiver_id, state, due_at),
    KEY user_id (user_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_openid_apps AS
SELECT a.id AS client_id, a.name, a.backchannel_logout_uri, a.claims FROM app a WHERE a.redirect_uris <> '';

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_app_sessions AS
SELECT LOWER(HEX(p.session_id)) AS session_id, p.user_id, u.username, p.app_id AS client_id, a.name AS app_name,
    p.signed_in_at, p.logout
FROM appsession p JOIN user u ON u.id = p.user_id JOIN app a ON a.id = p.app_id;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_webhooks AS
SELECT w.id AS webhook_id, w.url, w.actions, w.created_at, w.dropped, w.dropped_at FROM webhook w;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_deliveries AS
SELECT d.kind, d.receiver_id, NULLIF(d.event_id, 0) AS event_id,
    IF(d.kind = 'logout', LOWER(HEX(d.session_id)), NULL) AS session_id, d.user_id, d.state, d.attempts, d.due_at,
    d.gives_up_at, d.error, d.failed_at
FROM delivery d;
