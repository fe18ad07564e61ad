import MariaDB

/// Some events, as ranges of indexes. Ids ascend within each range, so a page is a merge of the ranges' first rows.
struct EventRanges {
    typealias IndexRange = (index: SQL, condition: SQL)
    /// The ids of a range that are still to be read.
    private typealias Unread = (range: IndexRange, ids: ClosedRange<Int>)

    let ranges: [IndexRange]

    /// The first ids within `ids` that meet `condition`.
    ///
    /// Each range first gives an equal share of the page. Those that could hold more of it are then asked for twice as
    /// many, and so on, so that many ranges do not cost a page each.
    func first(
        _ limit: Int, in ids: ClosedRange<Int>, descending: Bool, where condition: SQL, from database: Database
    ) throws -> [Int] {
        var unread: [Unread] = ranges.map { ($0, ids) }
        var share = (limit - 1) / max(ranges.count, 1) + 1
        var found: [Int] = []
        while !unread.isEmpty {
            let batches = try Self.read(share, ofEach: unread, descending: descending, where: condition, from: database)
            found = Array(Set(found + batches.joined()).sorted { descending ? $0 > $1 : $0 < $1 }.prefix(limit))
            let endOfPage = found.count == limit ? found.last : nil
            unread = zip(unread, batches).compactMap { part, batch in
                guard batch.count == share, let last = descending ? batch.min() : batch.max() else { return nil }
                let lowest = descending ? endOfPage ?? ids.lowerBound : last + 1
                let highest = descending ? last - 1 : endOfPage ?? ids.upperBound
                return lowest <= highest ? (part.range, lowest...highest) : nil
            }
            share = min(2 * share, limit)
        }
        return found
    }

    private static func read(
        _ count: Int, ofEach parts: [Unread], descending: Bool, where condition: SQL, from database: Database
    ) throws -> [[Int]] {
        let order: SQL = descending ? "DESC" : "ASC"
        let queries: [SQL] = parts.enumerated().map { number, part in
            """
            SELECT \(number), e.id FROM event e FORCE INDEX (\(part.range.index))
            WHERE \(part.range.condition) AND e.id BETWEEN \(part.ids.lowerBound) AND \(part.ids.upperBound)
                AND \(condition)
            ORDER BY e.id \(order) LIMIT \(count)
            """
        }
        var batches = [[Int]](repeating: [], count: parts.count)
        for var row in try database.rows(union(queries)) {
            let number: Int = try row.next()
            batches[number].append(try row.next())
        }
        return batches
    }

    private static func union(_ queries: [SQL]) -> SQL {
        queries.dropFirst().reduce("(\(queries[0]))") { "\($0) UNION ALL (\($1))" }
    }
}
