-- Administration belongs to the first origin. Sessions from before this file have no `first_origin`, so none administers.

ALTER TABLE usersession
    ADD COLUMN IF NOT EXISTS first_origin varchar(300) NULL
        COMMENT 'The first of LATCHKEY_ORIGINS, if the passkey check that started it was signed there',
    DROP COLUMN IF EXISTS at_admin_origin;

ALTER TABLE user DROP COLUMN IF EXISTS access_added_at;

-- A new account has a random user handle, which is kept where an imported one is.

ALTER TABLE userchallenge
    ADD COLUMN IF NOT EXISTS wanted_handle varchar(86) CHARACTER SET ascii COLLATE ascii_nopad_bin NULL
        COMMENT 'For a sign-up, the user handle as base64url, unless that is the id';

ALTER TABLE user
    MODIFY imported_handle varchar(86) CHARACTER SET ascii COLLATE ascii_nopad_bin NULL
        COMMENT 'The user handle as base64url, random or from another server. Null if it is the id';

-- A passkey that was added to an imported account was given the account's id as its handle.

UPDATE user u
    STRAIGHT_JOIN event e ON e.user_id = u.id AND e.action = 'add_passkey' AND e.refusal IS NULL
    STRAIGHT_JOIN usercredential c ON c.id = e.passkey_id AND c.user_id = u.id
SET c.user_handle = REPLACE(REPLACE(REPLACE(REPLACE(TO_BASE64(u.id), '+', '-'), '/', '_'), '=', ''), CHAR(10), '')
WHERE u.imported_handle IS NOT NULL AND c.user_handle IS NULL AND LENGTH(u.id) <= 64;

-- What a device may be told to drop.

CREATE TABLE IF NOT EXISTS removedpasskey (
    user_id varchar(36) NOT NULL,
    passkey_id bigint NOT NULL COMMENT 'The number that its row of usercredential had',
    credential_id varchar(1364) CHARACTER SET ascii COLLATE ascii_nopad_bin NOT NULL,
    PRIMARY KEY (user_id, passkey_id),
    CONSTRAINT removedpasskey_user FOREIGN KEY (user_id) REFERENCES user (id) ON DELETE CASCADE
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_removed_passkeys AS
SELECT r.user_id, u.username, r.passkey_id, r.credential_id FROM removedpasskey r JOIN user u ON u.id = r.user_id;
