import FoundationEssentials

/// Moves a cursor through the events, so that each is found once even if commits land out of order.
///
/// An event gets its id before it commits, so a lower id can appear after a higher one has been read. The cursor
/// therefore remembers the ids that were missing, and each request looks at them again. Most are never filled, since
/// rollbacks and Galera's numbering leave gaps too, and so a gap is given up after a time.
struct EventFollower {
    /// A gap is watched for this long, while the cursor has room.
    private static let usualWait: TimeInterval = 300
    /// A gap is always watched for this long. If the cursor is full of younger ones, the follower waits.
    private static let shortestWait: TimeInterval = 5
    private static let scanLimit: Int = 5000

    private(set) var cursor: EventCursor
    /// The ids of the wanted events.
    private(set) var found: [Int] = []
    private let search: EventSearch
    private let limit: Int
    /// From before any query, so that a gap's age is never more than it was when the gap was last seen empty.
    private let now: Date

    init(search: EventSearch, cursor: EventCursor, limit: Int, now: Date) {
        self.search = search
        self.cursor = cursor
        self.limit = limit
        self.now = now
    }

    /// Returns whether it stopped before the newest event.
    mutating func advance() throws -> Bool {
        let isCaughtUp = try revisitGaps() && readSettledEvents() && readRecentEvents()
        return !isCaughtUp
    }

    /// Like the two steps that follow, it returns false if it had to stop early.
    private mutating func revisitGaps() throws -> Bool {
        var waiting = exchange(&cursor.gaps, with: [])[...]
        defer { cursor.gaps += waiting }
        while let gap = waiting.popFirst() {
            // The other gaps need their places in the cursor, and so does the end of this one.
            let (next, isWhole) = try read(
                gap.ids, missingSince: gap.since, room: EventCursor.gapLimit - waiting.count - 1)
            let rest =
                next <= gap.ids.upperBound ? EventCursor.Gap(ids: next...gap.ids.upperBound, since: gap.since) : nil
            if let rest, !isWhole || gap.since > now - Self.usualWait { cursor.gaps.append(rest) }
            guard isWhole else { return false }
        }
        return true
    }

    /// Among events that are old enough for their gaps to be given up, only the wanted ones are read.
    private mutating func readSettledEvents() throws -> Bool {
        let farBehind = min(try search.latestID(before: now - Self.shortestWait), search.highestID - Self.scanLimit)
        let settled = max(try search.latestID(before: now - Self.usualWait), farBehind)
        guard settled > cursor.position else { return true }
        guard found.count < limit else { return false }
        let (ids, stoppedAt) = try search.ids(
            from: cursor.position + 1, to: settled, descending: false, limit: limit - found.count)
        found += ids
        cursor.position = (found.count == limit ? ids.last : stoppedAt) ?? settled
        return cursor.position == settled
    }

    private mutating func readRecentEvents() throws -> Bool {
        let unread = cursor.position + 1...EventCursor.highestID + 1
        let (next, isWhole) = try read(unread, missingSince: nil, room: EventCursor.gapLimit)
        cursor.position = next - 1
        return isWhole
    }

    /// Reads the events in a range, and notes the gaps before them. Returns the first id that it has not dealt with.
    private mutating func read(_ ids: ClosedRange<Int>, missingSince: Date?, room: Int) throws -> (
        next: Int, isWhole: Bool
    ) {
        var next = ids.lowerBound
        let events = try search.scan(ids, limit: Self.scanLimit)
        for event in events {
            guard found.count < limit || !event.isWanted else { return (next, false) }
            if event.id > next {
                let gap = EventCursor.Gap(ids: next...event.id - 1, since: missingSince ?? min(event.at, now))
                guard watch(gap, room: room) else { return (next, false) }
            }
            if event.isWanted { found.append(event.id) }
            next = event.id + 1
        }
        return (next, events.count < Self.scanLimit)
    }

    /// False if there is no room, and no gap is old enough to be given up.
    private mutating func watch(_ gap: EventCursor.Gap, room: Int) -> Bool {
        guard gap.since > now - Self.usualWait else { return true }
        cursor.gaps.append(gap)
        guard cursor.gaps.count > room else { return true }
        let expendable = cursor.gaps.firstIndex { $0.since <= now - Self.shortestWait }
        cursor.gaps.remove(at: expendable ?? cursor.gaps.count - 1)
        return expendable != nil
    }
}
