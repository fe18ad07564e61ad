import LatchkeyWire

/// A group's name. Its few characters are safe in a header, in a comma-separated list and in nginx's configuration.
package struct GroupName: Sendable, Hashable {
    package let text: String

    package init(_ text: String) throws(InvalidValue) {
        guard (1...Limits.groupNameLength).contains(text.utf8.count),
            text.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || "_.-".contains($0)) })
        else {
            throw InvalidValue(
                "\"\(text.clipped(to: 100))\" is not a group name, which has 1 to \(Limits.groupNameLength) of the "
                    + "characters A-Z a-z 0-9 _ . -")
        }
        self.text = text
    }

    /// A name as it is stored, or `*`, which an app or a gate takes for every account that is not managed.
    package static func orEveryone(_ text: String) throws(InvalidValue) -> String {
        text == "*" ? text : try GroupName(text).text
    }

    /// Reads a column that holds names with commas between them.
    package static func list(column: String?) -> [String] {
        column?.split(separator: ",").map(String.init) ?? []
    }

    static func column(_ names: [String]) -> String? { names.joined(separator: ",").nonEmpty }
}
