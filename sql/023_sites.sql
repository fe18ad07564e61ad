-- Sites with their own users. A site is a row of `app` that has an RP ID.

ALTER TABLE app
    ADD COLUMN IF NOT EXISTS rp_id varchar(253) NULL COMMENT 'Null unless the app is a site',
    ADD COLUMN IF NOT EXISTS site_origins text COLLATE utf8mb4_nopad_bin NULL COMMENT 'Comma-separated';

ALTER TABLE user
    ADD COLUMN IF NOT EXISTS site_id varchar(128) CHARACTER SET ascii COLLATE ascii_nopad_bin NOT NULL DEFAULT ''
        COMMENT 'The app.id of its site. Empty for an account of Latchkey itself';

-- Every lookup by name or email goes by the two keys, so none can find a site's account.
ALTER TABLE user
    DROP KEY IF EXISTS account_external_id, ADD UNIQUE KEY account_external_id (account_external_id, site_id),
    ADD KEY IF NOT EXISTS site_label (site_id, username),
    ADD CONSTRAINT IF NOT EXISTS user_site
        CHECK (site_id = '' OR (username_key IS NULL AND email_key IS NULL AND account_external_id IS NOT NULL));

ALTER TABLE apikey
    ADD COLUMN IF NOT EXISTS site_id varchar(128) CHARACTER SET ascii COLLATE ascii_nopad_bin NULL
        COMMENT 'The app.id of the site of a backend key. Null for the app default';

ALTER TABLE event
    ADD COLUMN IF NOT EXISTS former_site_id varchar(128) CHARACTER SET ascii COLLATE ascii_nopad_bin NULL;

ALTER TABLE erasure
    ADD COLUMN IF NOT EXISTS kept_site_id varchar(128) CHARACTER SET ascii COLLATE ascii_nopad_bin NULL;

CREATE TABLE IF NOT EXISTS relyingparty (
    site_id varchar(128) CHARACTER SET ascii COLLATE ascii_nopad_bin NOT NULL PRIMARY KEY COMMENT 'As in user',
    rp_id varchar(253) NOT NULL COMMENT 'What its passkeys were made for. It outlasts a removed site'
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_sites AS
SELECT a.id AS client_id, a.name, a.rp_id, a.site_origins AS origins,
    (SELECT COUNT(u.id) FROM user u WHERE u.site_id = a.id) AS accounts, a.created_at
FROM app a
WHERE a.rp_id IS NOT NULL;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_site_accounts AS
SELECT IF(u.site_id = '', 'default', u.site_id) AS client_id, u.id AS user_id, u.account_external_id AS external_id,
    u.username, u.account_email AS email
FROM user u
WHERE u.account_external_id IS NOT NULL;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_site_keys AS
SELECT IFNULL(k.site_id, 'default') AS client_id, k.id AS key_id, k.name FROM apikey k WHERE k.role = 'backend';

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_site_events AS
SELECT COALESCE(NULLIF(u.site_id, ''), e.former_site_id, 'default') AS client_id, e.id AS event_id
FROM event e LEFT JOIN user u ON u.id = e.user_id
WHERE u.account_external_id IS NOT NULL OR e.former_external_id IS NOT NULL;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_relying_party AS
SELECT NULLIF(r.site_id, '') AS client_id, r.rp_id FROM relyingparty r;
