-- Personal tokens, and sign-ins that are approved on another device.

-- A term is a random number that an app has for as long as it allows one of these. Whatever it allowed carries the term,
-- and so names the app. Turning the option off ends all of it with one write, and for good.
ALTER TABLE app
    ADD COLUMN IF NOT EXISTS tokens_term bigint NULL COMMENT 'Null unless it takes personal tokens',
    ADD COLUMN IF NOT EXISTS device_term bigint NULL COMMENT 'Null unless another device may approve a sign-in',
    ADD UNIQUE KEY IF NOT EXISTS tokens_term (tokens_term),
    ADD UNIQUE KEY IF NOT EXISTS device_term (device_term);

ALTER TABLE usersession
    ADD COLUMN IF NOT EXISTS device_term bigint NULL COMMENT 'Set if it was approved on another device, for that app alone';

CREATE TABLE IF NOT EXISTS personaltoken (
    id binary(16) NOT NULL PRIMARY KEY,
    user_id varchar(36) NOT NULL,
    tokens_term bigint NOT NULL,
    secret_hash binary(32) NOT NULL,
    name varchar(100) NOT NULL,
    created_at datetime(3) NOT NULL,
    expires_at datetime(3) NOT NULL,
    last_used_at datetime(3) NULL COMMENT 'To about a minute',
    KEY owner (user_id),
    KEY expires_at (expires_at),
    CONSTRAINT personaltoken_user FOREIGN KEY (user_id) REFERENCES user (id) ON DELETE CASCADE
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

-- A device that has asked to be let in. With no foreign key, a revocation does not wait for these rows: a code whose
-- session has gone delivers nothing.
CREATE TABLE IF NOT EXISTS devicecode (
    id binary(16) NOT NULL PRIMARY KEY,
    secret_hash binary(32) NOT NULL COMMENT 'Of what the device keeps',
    code_hash binary(32) NOT NULL COMMENT 'Of what the device shows',
    device_term bigint NOT NULL,
    scopes varchar(100) NULL COMMENT 'For the device grant. Null for a browser',
    address varchar(45) NOT NULL,
    user_agent varchar(255) NOT NULL,
    created_at datetime(3) NOT NULL,
    expires_at datetime(3) NOT NULL,
    state enum('pending', 'approved', 'denied') NOT NULL DEFAULT 'pending',
    session_id binary(16) NULL COMMENT 'Set by the approval',
    spent_on set('gate', 'authorization', 'grant') NOT NULL DEFAULT '',
    polled_at datetime(3) NULL,
    poll_seconds int NOT NULL,
    UNIQUE KEY code_hash (code_hash),
    KEY pending (state, device_term, expires_at, address),
    KEY expires_at (expires_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

-- How many wrong codes an account has typed.
CREATE TABLE IF NOT EXISTS deviceguess (
    user_id varchar(36) NOT NULL PRIMARY KEY,
    misses int NOT NULL,
    expires_at datetime(3) NOT NULL,
    KEY expires_at (expires_at),
    CONSTRAINT deviceguess_user FOREIGN KEY (user_id) REFERENCES user (id) ON DELETE CASCADE
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_tokens AS
SELECT LOWER(HEX(t.id)) AS token_id, t.user_id, u.username, a.id AS client_id, a.name AS app_name, t.name,
       t.created_at, t.expires_at, t.last_used_at
FROM personaltoken t JOIN user u ON u.id = t.user_id JOIN app a ON a.tokens_term = t.tokens_term;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_device_sessions AS
SELECT LOWER(HEX(s.id)) AS session_id, s.user_id, u.username, a.id AS client_id, a.name AS app_name, s.created_at,
       s.last_seen_at, s.address, s.user_agent
FROM usersession s JOIN user u ON u.id = s.user_id JOIN app a ON a.device_term = s.device_term;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_device_codes AS
SELECT a.id AS client_id, a.name AS app_name, d.state, LOWER(HEX(d.session_id)) AS session_id, d.scopes, d.address,
       d.user_agent, d.created_at, d.expires_at
FROM devicecode d JOIN app a ON a.device_term = d.device_term;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_device_guesses AS
SELECT g.user_id, u.username, g.misses, g.expires_at FROM deviceguess g JOIN user u ON u.id = g.user_id;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_app_options AS
SELECT a.id AS client_id, a.name, a.tokens_term IS NOT NULL AS tokens, a.device_term IS NOT NULL AS device FROM app a;
