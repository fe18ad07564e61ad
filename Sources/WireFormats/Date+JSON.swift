import FoundationEssentials

extension Date: JSONConvertible {
    /// ISO 8601 in UTC, to the second.
    package var json: JSON { .string(formatted(.iso8601)) }
}
