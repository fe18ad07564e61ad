#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

extension Date: JSONConvertible {
    /// ISO 8601 in UTC, to the second.
    package var json: JSON { .string(formatted(.iso8601)) }
}
