import MariaDB

/// The writes that put deliveries into the outbox, in the transaction of the change that causes them. They say only
/// who is to be told of what. The target `Deliveries` words and sends them.
enum OutboxWrites {
    /// Must directly follow the one statement that inserted `count` events. That statement's ids are evenly spaced,
    /// and on Galera other nodes use the ids between them. With no webhook this reads one empty table.
    static func announcingLastEvents(_ count: Int) -> Write {
        Write(
            """
            INSERT INTO delivery (kind, receiver_id, event_id, due_at)
            SELECT 'webhook', w.id, e.id, e.at FROM webhook w STRAIGHT_JOIN event e FORCE INDEX (PRIMARY)
            WHERE e.id >= LAST_INSERT_ID() AND e.id < LAST_INSERT_ID() + \(count) * @@auto_increment_increment
                AND (e.id - LAST_INSERT_ID()) % @@auto_increment_increment = 0
                AND (w.actions IS NULL OR FIND_IN_SET(e.action, w.actions))
            """)
    }

    /// For the rows of `appsession p`, joined to `app a`, that meet the condition. A logout that is already waiting
    /// starts again.
    static func loggingOut(where condition: SQL) -> [Write] {
        let rows: SQL = "appsession p STRAIGHT_JOIN app a ON a.id = p.app_id"
        return [
            Write(
                """
                INSERT INTO delivery (kind, receiver_id, session_id, user_id, due_at)
                SELECT 'logout', p.app_id, p.session_id, p.user_id, UTC_TIMESTAMP(3) FROM \(rows)
                WHERE \(condition) AND a.backchannel_logout_uri IS NOT NULL
                ON DUPLICATE KEY UPDATE delivery.user_id = VALUES(user_id), due_at = VALUES(due_at), state = 'new',
                    attempts = 0, gives_up_at = NULL
                """),
            Write(
                """
                UPDATE \(rows) SET p.logout = IF(EXISTS (
                    SELECT 1 FROM delivery d WHERE d.kind = 'logout' AND d.receiver_id = p.app_id AND d.event_id = 0
                        AND d.session_id = p.session_id AND d.state = 'new'
                ), 'pending', 'unsupported')
                WHERE \(condition)
                """),
        ]
    }
}
