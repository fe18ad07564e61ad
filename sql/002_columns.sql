-- New columns on the four tables. Existing rows are rewritten after this file and before the next adds the keys.
-- utf8mb4_unicode_ci ignores case, accents and trailing spaces, so whatever must match exactly is _nopad_bin.

ALTER TABLE user
    ADD COLUMN IF NOT EXISTS display_name varchar(255) NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS credo varchar(255) NOT NULL DEFAULT '',
    ADD COLUMN IF NOT EXISTS disabled boolean NOT NULL DEFAULT FALSE,
    ADD COLUMN IF NOT EXISTS pending_until datetime(3) NULL COMMENT 'Set while the row is only an unfinished sign-up',
    ADD COLUMN IF NOT EXISTS id_key varchar(36) COLLATE utf8mb4_nopad_bin NULL
        COMMENT 'The id in lower case, a UUID without its hyphens',
    ADD COLUMN IF NOT EXISTS username_key varchar(700) COLLATE utf8mb4_nopad_bin NULL
        COMMENT 'The username as it is matched',
    ADD COLUMN IF NOT EXISTS imported_handle varchar(86) CHARACTER SET ascii COLLATE ascii_nopad_bin NULL
        COMMENT 'The user handle from another server, as base64url',
    ADD COLUMN IF NOT EXISTS revision bigint NOT NULL DEFAULT 0
        COMMENT 'Raised by every change to the account, so that two cannot interleave';

ALTER TABLE userchallenge
    ADD COLUMN IF NOT EXISTS id char(32) CHARACTER SET ascii COLLATE ascii_nopad_bin NULL,
    ADD COLUMN IF NOT EXISTS expires_at datetime(3) NULL,
    ADD COLUMN IF NOT EXISTS wanted_id varchar(36) NULL,
    ADD COLUMN IF NOT EXISTS wanted_username varchar(100) NULL,
    ADD COLUMN IF NOT EXISTS wanted_display_name varchar(255) NULL,
    ADD COLUMN IF NOT EXISTS passkey_name varchar(100) NULL,
    ADD COLUMN IF NOT EXISTS grant_id bigint NULL;

ALTER TABLE userauthchallenge
    ADD COLUMN IF NOT EXISTS id char(32) CHARACTER SET ascii COLLATE ascii_nopad_bin NULL,
    ADD COLUMN IF NOT EXISTS expires_at datetime(3) NULL,
    ADD COLUMN IF NOT EXISTS state enum('issued', 'spent') NULL;

ALTER TABLE usercredential
    MODIFY credential_id varchar(1364) CHARACTER SET ascii COLLATE ascii_nopad_bin NULL,
    ADD COLUMN IF NOT EXISTS id bigint NOT NULL AUTO_INCREMENT,
    ADD PRIMARY KEY IF NOT EXISTS (id),
    ADD COLUMN IF NOT EXISTS name varchar(100) NOT NULL DEFAULT 'Passkey',
    ADD COLUMN IF NOT EXISTS algorithm varchar(16) NULL,
    ADD COLUMN IF NOT EXISTS sign_count int unsigned NOT NULL DEFAULT 0,
    ADD COLUMN IF NOT EXISTS user_verified boolean NULL COMMENT 'At registration',
    ADD COLUMN IF NOT EXISTS backup_eligible boolean NULL COMMENT 'Unknown until a moved-in passkey is first used',
    ADD COLUMN IF NOT EXISTS backed_up boolean NULL,
    ADD COLUMN IF NOT EXISTS aaguid char(36) NULL,
    ADD COLUMN IF NOT EXISTS attestation_format varchar(32) NULL,
    ADD COLUMN IF NOT EXISTS attestation_trusted boolean NOT NULL DEFAULT FALSE,
    ADD COLUMN IF NOT EXISTS transports text NULL COMMENT 'A JSON array, as the client gave it',
    ADD COLUMN IF NOT EXISTS created_at datetime(3) NOT NULL DEFAULT (UTC_TIMESTAMP(3)),
    ADD COLUMN IF NOT EXISTS last_used_at datetime(3) NULL,
    ADD COLUMN IF NOT EXISTS use_count bigint NOT NULL DEFAULT 0;
