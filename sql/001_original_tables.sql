-- The four tables as installations had them before Latchkey. `latchkey migrate` applies these files in order.
-- Every statement can run twice, so an interrupted migration is finished by running it again.

CREATE TABLE IF NOT EXISTS user (
    id varchar(36) NOT NULL PRIMARY KEY,
    username varchar(100) NULL,
    creation_date datetime NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE IF NOT EXISTS userchallenge (
    user_id varchar(36) NOT NULL,
    challenge text NULL,
    FOREIGN KEY (user_id) REFERENCES user (id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE IF NOT EXISTS userauthchallenge (
    user_id varchar(36) NOT NULL,
    challenge text NOT NULL,
    FOREIGN KEY (user_id) REFERENCES user (id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;

CREATE TABLE IF NOT EXISTS usercredential (
    user_id varchar(36) NOT NULL,
    credential_id varchar(100) NULL,
    public_key text NOT NULL,
    FOREIGN KEY (user_id) REFERENCES user (id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_unicode_ci;
