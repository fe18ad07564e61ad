-- What a restore needs to know, and what it leaves for the operator to confirm.

ALTER TABLE retired
    ADD COLUMN IF NOT EXISTS went_with_account boolean NOT NULL DEFAULT FALSE INVISIBLE
        COMMENT 'For a passkey that nobody removed, whose account was deleted';

ALTER TABLE apikey
    ADD COLUMN IF NOT EXISTS is_held boolean NOT NULL DEFAULT FALSE COMMENT 'It works only once it is confirmed';

ALTER TABLE app
    ADD COLUMN IF NOT EXISTS is_held boolean NOT NULL DEFAULT FALSE
        COMMENT 'Its secret works only once it is confirmed';

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_held_secrets AS
SELECT 'key' AS kind, name FROM apikey WHERE is_held
UNION ALL
SELECT 'app', name FROM app WHERE is_held;
