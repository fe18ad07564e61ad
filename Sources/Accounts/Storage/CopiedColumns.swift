import MariaDB

/// Looks after the columns that `usergroup` and `event` copy from `user`, so that a key can serve a list.
///
/// Latchkey writes them with each row. This is for the rows that an earlier version or someone's own SQL wrote.
struct CopiedColumns {
    private static let batchSize: Int = 500
    /// A backlog is spread over many sweeps, so that it does not hold up their other steps.
    private static let longestFill: Duration = .seconds(15)

    let database: Database

    /// Marks outdated copies of names for `fill`. It reads every membership.
    func findOutdated(until shouldStop: () -> Bool) throws {
        var position: (user: String, group: String) = ("", "")
        while !shouldStop() {
            let page: [(user: String, group: String, isOutdated: Bool)] = try database.rows(
                """
                SELECT g.user_id, g.name, g.has_copies AND NOT (g.copied_username_key <=> u.username_key
                    AND g.copied_email_key <=> u.email_key AND BINARY g.copied_display_name <=> BINARY u.display_name)
                FROM usergroup g FORCE INDEX (PRIMARY) STRAIGHT_JOIN user u ON u.id = g.user_id
                WHERE g.user_id > \(position.user) OR (g.user_id = \(position.user) AND g.name > \(position.group))
                ORDER BY g.user_id, g.name LIMIT \(Self.batchSize)
                """
            ) { (user: try $0.next(), group: try $0.next(), isOutdated: try $0.next()) }
            try Self.passingOverLocks(page.filter(\.isOutdated).map(\.user)) { ids in
                try database.execute("UPDATE usergroup SET has_copies = FALSE WHERE user_id IN (\(list: ids))")
            }
            guard let last = page.last, page.count == Self.batchSize else { return }
            position = (last.user, last.group)
        }
    }

    func fill(until shouldStop: () -> Bool) throws {
        let deadline = ContinuousClock.now + Self.longestFill
        func inBatches<ID: SQLValue>(_ query: SQL, _ write: ([ID]) throws -> Void) throws {
            var locked = 0
            // A whole batch of locked rows probably means a locked table, and then no other row is worth trying.
            while !shouldStop(), .now < deadline, locked < Self.batchSize {
                let ids: [ID] = try database.column("\(query) LIMIT \(Self.batchSize) OFFSET \(locked)")
                locked += try Self.passingOverLocks(ids, write)
                if ids.count < Self.batchSize { return }
            }
        }
        try inBatches(
            "SELECT user_id FROM usergroup FORCE INDEX (has_copies) WHERE has_copies = FALSE", database.groups.copyNames
        )
        try inBatches(
            "SELECT id FROM event FORCE INDEX (managed) WHERE of_managed_account IS NULL", database.events.markManaged)
    }

    /// Writes the rows together or, if one is locked, one by one. Returns how many were locked.
    @discardableResult
    private static func passingOverLocks<ID>(_ ids: [ID], _ write: ([ID]) throws -> Void) throws -> Int {
        do {
            if !ids.isEmpty { try write(ids) }
            return 0
        } catch let error as DatabaseError where error.kind == .conflict {
            return ids.count == 1 ? 1 : try ids.reduce(0) { try $0 + passingOverLocks([$1], write) }
        }
    }
}
