-- A group's name may be any text, and an account may have a given and a family name.

ALTER TABLE usergroup DROP CONSTRAINT IF EXISTS usergroup_name;
ALTER TABLE usergroup
    MODIFY name varchar(64) CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin NOT NULL,
    ADD CONSTRAINT usergroup_name CHECK (name NOT IN ('', '*') AND name NOT REGEXP '[,[:cntrl:]]');

-- The prefix keeps these apart from columns that an operator may have added to this table.
ALTER TABLE user
    ADD COLUMN IF NOT EXISTS account_given_name varchar(255) NULL COMMENT 'For the claim given_name',
    ADD COLUMN IF NOT EXISTS account_family_name varchar(255) NULL COMMENT 'For the claim family_name';

ALTER TABLE usergrant
    ADD COLUMN IF NOT EXISTS invited_given_name varchar(255) NULL,
    ADD COLUMN IF NOT EXISTS invited_family_name varchar(255) NULL;

CREATE OR REPLACE SQL SECURITY INVOKER VIEW admin_names AS
SELECT u.id AS user_id, NULL AS invitation_id, u.account_given_name AS given_name, u.account_family_name AS family_name
FROM user u WHERE COALESCE(u.account_given_name, u.account_family_name) IS NOT NULL
UNION ALL
SELECT NULL, g.id, g.invited_given_name, g.invited_family_name
FROM usergrant g WHERE COALESCE(g.invited_given_name, g.invited_family_name) IS NOT NULL;
