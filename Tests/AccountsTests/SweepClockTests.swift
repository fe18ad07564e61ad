import Accounts
import Foundation
import Testing

struct SweepClockTests {
    private static let day: TimeInterval = 86_400

    private let start: Date = Date(timeIntervalSince1970: 1_800_000_000)
    private let instant: ContinuousClock.Instant = .now
    private var clock: SweepClock = SweepClock(from: nil)

    /// How far the time to sweep by is ahead of the true time, when both clocks are `ahead`.
    private mutating func read(after seconds: TimeInterval, ahead: TimeInterval) -> TimeInterval {
        let now = start + seconds
        return clock.read(host: now + ahead, database: now + ahead, at: instant + .seconds(seconds)).time
            .timeIntervalSince(now)
    }

    @Test mutating func aJumpIsBelievedOnlyAfterADayThroughRestartsToo() {
        var readings = [read(after: 0, ahead: 0), read(after: 60, ahead: 1e6), read(after: 50_000, ahead: 1e6)]
        clock = SweepClock(from: clock.memory)
        readings += [50_000, Self.day, Self.day + 60].map { read(after: $0, ahead: 1e6) }
        #expect(readings == [0, 0, 0, 0, 0, 1e6])
    }

    @Test mutating func aCorrectedClockIsBelievedAtOnceAndTheNextJumpWaitsAgain() {
        let readings = [(0, 0), (60, 1e6), (80_000, 0), (80_060, 1e6), (90_000, 1e6)].map { read(after: $0, ahead: $1) }
        #expect(readings == [0, 0, 0, 0, 0])
    }

    @Test mutating func aSmallJumpDoesNotVouchForALargerOne() {
        let readings = [(0, 0), (60, 600), (Self.day, 1e6), (Self.day + 60, 1e6)].map { read(after: $0, ahead: $1) }
        #expect(readings == [0, 0, 0, 600])
    }

    @Test mutating func theEarlierClockCounts() {
        let reading = clock.read(host: start + 1e6, database: start, at: instant)
        #expect(reading.time == start && reading.warning?.contains("ahead of the database") == true)
    }
}
