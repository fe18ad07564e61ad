-- An event names its app by id, so that an app's history outlasts a change of its name.

ALTER TABLE event ADD COLUMN IF NOT EXISTS app_id varchar(128) CHARACTER SET ascii COLLATE ascii_nopad_bin NULL;

-- Earlier events begin their detail with the app's name.
UPDATE event e STRAIGHT_JOIN app a
    ON e.at >= a.created_at AND (e.detail = a.name OR LOCATE(CONCAT(a.name, ': '), e.detail) = 1)
SET e.app_id = a.id
WHERE e.app_id IS NULL AND (e.action LIKE 'app\_%' OR e.action IN ('add_app', 'update_app', 'replace_app_secret'));

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_app_events AS
SELECT e.id AS event_id, e.app_id AS client_id, a.name AS app_name
FROM event e LEFT JOIN app a ON a.id = e.app_id WHERE e.app_id IS NOT NULL;
