#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

extension Date: JSONConvertible {
    /// ISO 8601 in UTC, to the second.
    package var json: JSON { .string(formatted(.iso8601)) }
}

extension JSON {
    /// Reads RFC 3339, and SQL's form of it with a space and no zone, which is taken for UTC. A fraction is dropped.
    package var time: Date? {
        guard let text = string?.uppercased().replacing(" ", with: "T") else { return nil }
        let (local, zone) = (String(text.prefix(19)), text.dropFirst(19).drop { $0 == "." || $0.isNumber })
        // Foundation reads the 30th of February as a day in March. MariaDB holds only these years.
        let respelled = try? Date(local + "Z", strategy: .iso8601).formatted(.iso8601)
        guard respelled == local + "Z", ("1001"..<"9999").contains(local) else { return nil }
        return try? Date(local + (zone.isEmpty ? "Z" : zone), strategy: .iso8601)
    }
}
