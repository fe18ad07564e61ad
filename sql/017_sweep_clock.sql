-- The time by which expired rows are deleted, kept so that a pool which starts with a wrong clock can tell.

CREATE TABLE IF NOT EXISTS sweepclock (
    id tinyint NOT NULL PRIMARY KEY COMMENT 'Always 1',
    believed_at datetime(3) NOT NULL,
    lead_seconds bigint NOT NULL COMMENT 'How far the clock is ahead of that, while this is doubted',
    doubted_seconds bigint NOT NULL COMMENT 'For how long pools have seen it so'
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;
