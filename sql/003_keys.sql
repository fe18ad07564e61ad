-- Keys for the four tables. Their foreign keys are made again, whatever they were named, so that they cascade.

ALTER TABLE user
    ADD UNIQUE KEY IF NOT EXISTS id_key (id_key),
    ADD UNIQUE KEY IF NOT EXISTS username_key (username_key),
    ADD UNIQUE KEY IF NOT EXISTS imported_handle (imported_handle),
    ADD KEY IF NOT EXISTS pending_until (pending_until);

-- Challenges from another server have no id, and cannot be finished here.
DELETE FROM userchallenge WHERE id IS NULL;
DELETE FROM userauthchallenge WHERE id IS NULL;

SET @drops = (
    SELECT GROUP_CONCAT('DROP FOREIGN KEY `', REPLACE(constraint_name, '`', '``'), '`')
    FROM information_schema.referential_constraints
    WHERE constraint_schema = DATABASE() AND table_name = 'userchallenge' AND referenced_table_name = 'user');
EXECUTE IMMEDIATE IFNULL(CONCAT('ALTER TABLE userchallenge ', @drops), 'DO 0');
ALTER TABLE userchallenge
    ADD PRIMARY KEY IF NOT EXISTS (expires_at, id),
    ADD CONSTRAINT userchallenge_user FOREIGN KEY (user_id) REFERENCES user (id) ON UPDATE CASCADE ON DELETE CASCADE;

-- A spent marker outlives a deleted account, or deleting it would make the challenge usable again.
SET @drops = (
    SELECT GROUP_CONCAT('DROP FOREIGN KEY `', REPLACE(constraint_name, '`', '``'), '`')
    FROM information_schema.referential_constraints
    WHERE constraint_schema = DATABASE() AND table_name = 'userauthchallenge' AND referenced_table_name = 'user');
EXECUTE IMMEDIATE IFNULL(CONCAT('ALTER TABLE userauthchallenge ', @drops), 'DO 0');
ALTER TABLE userauthchallenge
    MODIFY user_id varchar(36) NULL,
    ADD PRIMARY KEY IF NOT EXISTS (state, expires_at, id);
ALTER TABLE userauthchallenge
    ADD CONSTRAINT userauthchallenge_user FOREIGN KEY (user_id) REFERENCES user (id) ON DELETE SET NULL;

SET @drops = (
    SELECT GROUP_CONCAT('DROP FOREIGN KEY `', REPLACE(constraint_name, '`', '``'), '`')
    FROM information_schema.referential_constraints
    WHERE constraint_schema = DATABASE() AND table_name = 'usercredential' AND referenced_table_name = 'user');
EXECUTE IMMEDIATE IFNULL(CONCAT('ALTER TABLE usercredential ', @drops), 'DO 0');
ALTER TABLE usercredential
    MODIFY credential_id varchar(1364) CHARACTER SET ascii COLLATE ascii_nopad_bin NOT NULL,
    ADD UNIQUE KEY IF NOT EXISTS credential_id (credential_id),
    ADD UNIQUE KEY IF NOT EXISTS owner (user_id, id),
    ADD CONSTRAINT usercredential_user FOREIGN KEY (user_id) REFERENCES user (id) ON DELETE CASCADE;
