-- A revocation no longer deletes codes and tokens, which took as long as there were many. Each works only while its
-- session and its app exist, and the sweeper deletes it later.

ALTER TABLE apptoken DROP FOREIGN KEY IF EXISTS apptoken_authorization;
ALTER TABLE appauthorization
    DROP FOREIGN KEY IF EXISTS appauthorization_session,
    DROP FOREIGN KEY IF EXISTS appauthorization_app;

ALTER TABLE app
    MODIFY id varchar(128) CHARACTER SET ascii COLLATE ascii_nopad_bin NOT NULL COMMENT 'The client id',
    ADD COLUMN IF NOT EXISTS registration bigint NOT NULL DEFAULT 0
        COMMENT 'Random, so that an app which is added again under its id gets no token back';

ALTER TABLE appauthorization
    MODIFY app_id varchar(128) CHARACTER SET ascii COLLATE ascii_nopad_bin NOT NULL,
    ADD COLUMN IF NOT EXISTS app_registration bigint NOT NULL DEFAULT 0,
    ADD COLUMN IF NOT EXISTS holder binary(16) NULL COMMENT 'A hash of the account and the app, whose rows are counted',
    ADD KEY IF NOT EXISTS holder (holder, code_expires_at),
    DROP KEY IF EXISTS owner;

ALTER TABLE apptoken
    ADD COLUMN IF NOT EXISTS holder binary(16) NULL COMMENT 'As in appauthorization',
    ADD KEY IF NOT EXISTS holder (holder),
    DROP KEY IF EXISTS apptoken_authorization;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_apps AS
SELECT a.id AS client_id, a.name, a.is_public, a.group_names, a.redirect_uris, a.logout_uris, a.url,
    (SELECT COUNT(DISTINCT s.id) FROM appauthorization z JOIN usersession s ON s.id = z.session_id
        WHERE z.app_id = a.id AND z.code_expires_at IS NULL) AS sessions,
    a.created_at
FROM app a;
