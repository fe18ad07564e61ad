import FoundationEssentials
import LatchkeyWire

/// Which events are wanted. A nil member leaves none out.
package struct EventFilter {
    package var account: AccountReference?
    package var action: String?
    package var isRefused: Bool?
    /// The id of a person or a key, for what they did as an administrator.
    package var actorID: String?
    package var appID: String?
    private(set) var since: Date?
    private(set) var until: Date?

    package init(account: AccountReference?, action: String?, isRefused: Bool?, actorID: String?) {
        self.account = account
        self.action = action?.nonEmpty
        self.isRefused = isRefused
        self.actorID = actorID?.nonEmpty
    }

    /// Keeps the events from one time, and before another. A date alone means its first moment in UTC.
    package mutating func limit(since start: String?, until end: String?) throws(InvalidValue) {
        since = try Self.time(start, as: "since")
        until = try Self.time(end, as: "until")
        if let since, let until, until <= since {
            throw InvalidValue("until must be later than since. For one whole day, give the next day as until.")
        }
    }

    private static func time(_ text: String?, as name: String) throws(InvalidValue) -> Date? {
        guard let text = text?.trimmed.nonEmpty else { return nil }
        guard let time = text.json.time ?? (text + "T00:00:00Z").json.time else {
            throw InvalidValue("\(name) must be a date or a time, as in 2027-01-05 or 2027-01-05T09:00:00+01:00.")
        }
        return time
    }
}
