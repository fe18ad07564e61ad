-- The tables that Latchkey adds. Session cookies, tokens and grants are stored only as SHA-256 hashes.

CREATE TABLE IF NOT EXISTS usersession (
    id binary(16) NOT NULL PRIMARY KEY COMMENT 'Begins with the time, so new rows are written side by side',
    user_id varchar(36) NOT NULL,
    passkey_id bigint NULL COMMENT 'The usercredential that started it',
    token_hash binary(32) NOT NULL,
    cookie_hash binary(32) NULL COMMENT 'Null when the token works alone',
    gate_hash binary(32) NULL,
    from_browser boolean NOT NULL,
    created_at datetime(3) NOT NULL,
    checked_at datetime(3) NOT NULL COMMENT 'The last passkey check',
    last_seen_at datetime(3) NOT NULL,
    address varchar(45) NOT NULL,
    user_agent varchar(255) NOT NULL,
    KEY owner (user_id, passkey_id),
    KEY last_seen_at (last_seen_at),
    CONSTRAINT usersession_user FOREIGN KEY (user_id) REFERENCES user (id) ON DELETE CASCADE,
    CONSTRAINT usersession_passkey FOREIGN KEY (user_id, passkey_id) REFERENCES usercredential (user_id, id)
        ON DELETE CASCADE
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE IF NOT EXISTS usergroup (
    user_id varchar(36) NOT NULL,
    name varchar(64) CHARACTER SET ascii COLLATE ascii_nopad_bin NOT NULL,
    PRIMARY KEY (user_id, name),
    CONSTRAINT usergroup_user FOREIGN KEY (user_id) REFERENCES user (id) ON DELETE CASCADE,
    CONSTRAINT usergroup_name CHECK (name <> '' AND name NOT REGEXP '[^A-Za-z0-9_.-]')
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE IF NOT EXISTS usergrant (
    id bigint NOT NULL AUTO_INCREMENT PRIMARY KEY,
    secret_hash binary(32) NOT NULL,
    kind enum('invitation', 'link', 'recovery') NOT NULL,
    user_id varchar(36) NULL,
    session_id binary(16) NULL COMMENT 'The session that made a link, and takes it along when it ends',
    invited_username varchar(100) NULL,
    invited_groups text NULL COMMENT 'Comma-separated',
    created_at datetime(3) NOT NULL,
    expires_at datetime(3) NULL,
    UNIQUE KEY secret_hash (secret_hash),
    KEY expires_at (expires_at),
    CONSTRAINT usergrant_user FOREIGN KEY (user_id) REFERENCES user (id) ON DELETE CASCADE,
    CONSTRAINT usergrant_session FOREIGN KEY (session_id) REFERENCES usersession (id) ON DELETE CASCADE
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE IF NOT EXISTS event (
    id bigint NOT NULL AUTO_INCREMENT PRIMARY KEY,
    at datetime(3) NOT NULL,
    action varchar(32) NOT NULL,
    refusal varchar(64) NULL COMMENT 'The failed check; null when the action was done',
    anonymous boolean NOT NULL COMMENT 'Anyone could have caused it, so only the latest few are kept',
    user_id varchar(36) NULL,
    passkey_id bigint NULL,
    detail varchar(500) NULL,
    expected varchar(500) NULL,
    received varchar(500) NULL,
    address varchar(45) NULL,
    user_agent varchar(255) NULL,
    request_id varchar(64) NULL,
    KEY at (at),
    KEY subject (user_id, anonymous),
    CONSTRAINT event_user FOREIGN KEY (user_id) REFERENCES user (id) ON DELETE SET NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE IF NOT EXISTS retired (
    kind enum('user', 'credential') NOT NULL,
    id_hash binary(32) NOT NULL COMMENT 'SHA-256 of a deleted user.id_key, or of a deleted credential id',
    PRIMARY KEY (kind, id_hash)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE IF NOT EXISTS serverkey (
    name varchar(32) NOT NULL PRIMARY KEY,
    secret binary(32) NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;
