import FoundationEssentials

/// Decides what time it is for deleting, so that no wrong clock deletes what is still live.
///
/// It takes the earlier of this host's clock and the database's. On one machine those are the same clock, so it also
/// compares them with the time that pools have seen pass, and believes a jump forward only once it has held for a day.
/// Nothing tells a long stop from a boot with a wrong clock, so a stop counts as a jump.
package struct SweepClock {
    /// What the next pool to start goes on from.
    package struct Memory: Equatable {
        /// The time to sweep by.
        package var time: Date
        /// How far the clocks have been ahead of `time`, at the least, for the last `doubtedFor` seconds. Zero if they agree.
        var lead: TimeInterval = 0
        var doubtedFor: TimeInterval = 0
    }

    /// Clocks that differ by less are taken to agree.
    private static let toleratedSkew: TimeInterval = 60
    /// Longer than a restart takes, together with the age of the stored memory.
    private static let toleratedJump: TimeInterval = 300
    private static let timeToBelieveAJump: TimeInterval = 86_400

    package private(set) var memory: Memory?
    private var lastReading: ContinuousClock.Instant?

    package init(from memory: Memory?) { self.memory = memory }

    /// The time to sweep by, and a warning for the log if the clocks disagree or have just jumped.
    package mutating func read(
        host: Date, database: Date, at instant: ContinuousClock.Instant = .now
    ) -> (time: Date, warning: String?) {
        let earlier = min(host, database)
        var next = memory ?? Memory(time: earlier)
        if let lastReading {
            next.advance(by: (instant - lastReading) / .seconds(1), patience: Self.timeToBelieveAJump)
        }
        let lead = earlier.timeIntervalSince(next.time)
        let isJump = lead > Self.toleratedJump
        let isNews = isJump && (next.lead == 0 || lastReading == nil)
        if isJump {
            next.lead = next.lead == 0 ? lead : min(next.lead, lead)
        } else {
            next = Memory(time: earlier)
        }
        (memory, lastReading) = (next, instant)
        return (next.time, isNews ? Self.warning(ofLead: lead) : Self.warning(ofSkew: host.timeIntervalSince(database)))
    }

    private static func warning(ofLead lead: TimeInterval) -> String {
        "Clock skew: the clock is \(Int(lead)) seconds past the last sweep, after a stop or a jump. "
            + "For a day, expired rows are kept that much longer."
    }

    private static func warning(ofSkew skew: TimeInterval) -> String? {
        guard abs(skew) > toleratedSkew else { return nil }
        return "Clock skew: this host is \(Int(abs(skew))) seconds \(skew > 0 ? "ahead of" : "behind") the database."
    }
}

extension SweepClock.Memory {
    /// Only the lead that has held all the while is believed. A further jump has to wait for its own turn.
    fileprivate mutating func advance(by seconds: TimeInterval, patience: TimeInterval) {
        time += seconds
        guard lead > 0 else { return }
        doubtedFor += seconds
        if doubtedFor >= patience { self = Self(time: time + lead) }
    }
}
