-- Where a session began, and whether an account has gained a passkey. Both columns are added without a rebuild, and a
-- pool that does not know them leaves them at their defaults.

ALTER TABLE usersession
    ADD COLUMN IF NOT EXISTS at_admin_origin boolean NOT NULL DEFAULT FALSE
        COMMENT 'Whether the passkey check that started it was signed at LATCHKEY_ADMIN_ORIGIN',
    LOCK = NONE;

ALTER TABLE user
    ADD COLUMN IF NOT EXISTS access_added_at datetime(3) NULL
        COMMENT 'When it last gained a way in that a gated app could have taken',
    LOCK = NONE;
