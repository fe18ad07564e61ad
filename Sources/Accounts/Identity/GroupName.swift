import LatchkeyWire

/// A group's name, in the one spelling that is stored and compared. It has no comma, so lists of names need no quoting.
package struct GroupName: Sendable, Hashable {
    package let text: String

    /// Spellings that a username's key would join are one name, except that case counts.
    package init(_ typed: String) throws(InvalidValue) {
        let scalars = typed.unicodeScalars
        let isReadable = scalars.count <= Limits.typedLength && !scalars.contains(where: \.isInvisible)
        text = isReadable ? Username.plainSpelling(of: typed) : ""
        guard (1...Limits.groupNameLength).contains(text.unicodeScalars.count), text != "*",
            !text.unicodeScalars.contains(",")
        else {
            throw InvalidValue(
                "\"\(typed.clipped(to: 100).printable)\" is not a group name, which has 1 to \(Limits.groupNameLength) "
                    + "characters, has no comma or invisible character, and is not *.")
        }
    }

    /// A name as it is stored, or `*`, which an app or a gate takes for every account that is not managed.
    package static func orEveryone(_ text: String) throws(InvalidValue) -> String {
        text == "*" ? text : try GroupName(text).text
    }

    /// Reads names with commas between them. It goes by scalar, since a name may begin with a combining mark, which
    /// would make one character with the comma.
    package static func list(column: String?) -> [String] {
        column?.unicodeScalars.split(separator: ",").map { String($0) } ?? []
    }

    static func column(_ names: [String]) -> String? { names.joined(separator: ",").nonEmpty }

    /// The value of `Latchkey-Groups`.
    package static func header(_ names: some Sequence<String>) -> String {
        PercentEncoding.encodeForHeader(names.joined(separator: ","))
    }

    /// Whether one account may be in all of these. A web server would refuse a longer header, and so lock it out.
    package static func fitOneAccount(_ names: some Collection<String>) -> Bool {
        names.count <= Limits.groupsPerAccount && header(names).utf8.count <= Limits.groupsHeaderBytes
    }
}
