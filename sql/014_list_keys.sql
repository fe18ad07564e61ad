-- Keys from which the administrators' lists read only what they show, whatever their filters.
--
-- A key cannot span tables, so some columns are copies from `user`. They are hidden from SELECT * and from an INSERT that
-- names no columns. The sweeper fills them in for rows that were written without them, such as those that exist now.

ALTER TABLE user DROP KEY IF EXISTS pending_until, ADD KEY pending_until (pending_until, username_key), LOCK = NONE;

ALTER TABLE usergroup
    ADD COLUMN IF NOT EXISTS has_copies boolean NOT NULL DEFAULT FALSE INVISIBLE,
    ADD COLUMN IF NOT EXISTS copied_username_key varchar(700) COLLATE utf8mb4_nopad_bin NULL INVISIBLE,
    ADD COLUMN IF NOT EXISTS copied_email_key varchar(700) COLLATE utf8mb4_nopad_bin NULL INVISIBLE,
    ADD COLUMN IF NOT EXISTS copied_display_name varchar(255) NULL INVISIBLE,
    LOCK = NONE;
ALTER TABLE usergroup
    ADD KEY IF NOT EXISTS has_copies (has_copies, name),
    ADD KEY IF NOT EXISTS username_key (name, copied_username_key, user_id),
    ADD KEY IF NOT EXISTS email_key (name, copied_email_key, user_id),
    ADD KEY IF NOT EXISTS display_name (name, copied_display_name, user_id),
    LOCK = NONE;

ALTER TABLE event
    ADD COLUMN IF NOT EXISTS of_managed_account boolean NULL INVISIBLE COMMENT 'Null until it has been filled in',
    LOCK = NONE;
ALTER TABLE event
    ADD KEY IF NOT EXISTS subject_kind (user_id, refusal, action, actor_id),
    ADD KEY IF NOT EXISTS managed (of_managed_account, action, refusal),
    DROP KEY IF EXISTS former_user_id, ADD KEY former_user_id (former_user_id, refusal, action, actor_id),
    DROP KEY IF EXISTS actor_id, ADD KEY actor_id (actor_id, refusal, action, of_managed_account),
    LOCK = NONE;
