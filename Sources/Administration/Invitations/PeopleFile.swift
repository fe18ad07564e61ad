import Accounts
import FoundationEssentials
import LatchkeyWire

/// A spreadsheet of people to invite, saved as CSV.
package struct PeopleFile {
    package struct Entry {
        /// As the spreadsheet numbers it.
        package let row: Int
        /// As it was typed, if it cannot be read.
        package var invitee: Invitee
        package var problem: (any ExplainedError)?
    }

    private enum Column: String, CaseIterable {
        case username, name, email, groups, givenName, familyName

        /// Case, spaces and punctuation do not count, so "E-mail" and "User name" are found.
        init?(heading: String) {
            let key = heading.asciiLowercased.filter { !$0.isWhitespace && !$0.isPunctuation }
            let synonyms: [String: Column] = [
                "displayname": .name, "fullname": .name, "emailaddress": .email, "group": .groups,
                "firstname": .givenName, "lastname": .familyName, "surname": .familyName,
            ]
            guard let column = Self.allCases.first(where: { $0.rawValue.asciiLowercased == key }) ?? synonyms[key]
            else { return nil }
            self = column
        }
    }

    /// In base64, such a file still fits into a request.
    package static let sizeLimit: Int = 180_000
    private static let rowLimit: Int = 1000
    private static let separators: [Unicode.Scalar] = [",", ";", "\t"]

    package private(set) var entries: [Entry] = []
    /// The headings that mean nothing here.
    package private(set) var ignoredColumns: [String] = []

    package init(_ bytes: [UInt8]) throws(InvalidValue) {
        var (headings, reader) = try Self.header(in: Self.utf8(bytes))
        let columns = try Self.columns(of: headings, inRow: reader.row)
        headings = headings.map(\.trimmed)
        ignoredColumns = zip(headings, columns).filter { $1 == nil }.compactMap { $0.0.clipped(to: 64).nonEmpty }
        while let cells = try reader.next()?.map(\.trimmed) {
            guard !cells.allSatisfy(\.isEmpty), cells != headings else { continue }
            guard entries.count < Self.rowLimit else {
                throw InvalidValue("The file has more than \(Self.rowLimit) people. Split it.")
            }
            entries.append(Self.entry(reader.row, cells: cells, headings: headings, columns: columns))
        }
        guard !entries.isEmpty else { throw InvalidValue("The file has nobody below its header.") }
    }

    private static func utf8(_ bytes: [UInt8]) throws(InvalidValue) -> [UInt8] {
        guard bytes.count <= sizeLimit else { throw InvalidValue("The file has over \(sizeLimit) bytes. Split it.") }
        guard !bytes.starts(with: "PK\u{3}\u{4}".utf8) else {
            throw InvalidValue("The file is a workbook. Save it as \"CSV UTF-8\".")
        }
        guard String.Encoding(ofFile: bytes) == .utf16 else { return bytes }
        return String(bytes: bytes, encoding: .utf16).map { Array($0.utf8) } ?? bytes
    }

    /// The header is the first row with a username or an email column. Titles may stand above it.
    private static func header(in bytes: [UInt8]) throws(InvalidValue) -> (headings: [String], rest: CSVReader) {
        var found: [(headings: [String], rest: CSVReader)] = []
        var failure: InvalidValue?
        for separator in separators {
            var reader = CSVReader(bytes, separator: separator)
            do {
                while let cells = try reader.next() {
                    let columns = cells.compactMap(Column.init(heading:))
                    guard columns.contains(.username) || columns.contains(.email) else { continue }
                    found.append((cells, reader))
                    break
                }
            } catch {
                failure = failure ?? error
            }
        }
        let best = found.min { ($0.rest.row, -$0.headings.count) < ($1.rest.row, -$1.headings.count) }
        guard let best else {
            throw failure
                ?? InvalidValue("No row is a header. Put username,name,email,groups in row 1, above the people.")
        }
        return best
    }

    /// Nil for a column that is not read. One that looks like a misspelling is refused.
    private static func columns(of headings: [String], inRow row: Int) throws(InvalidValue) -> [Column?] {
        let names = [Column.username, .email, .groups].map(\.rawValue)
        var columns: [Column?] = []
        for heading in headings.map(\.trimmed) {
            let column = Column(heading: heading)
            if column == nil, heading.count > 3, let meant = heading.clipped(to: 64).asciiLowercased.nearest(in: names)
            {
                throw InvalidValue(
                    "Row \(row) has the column \"\(heading.printable)\". Call it \(meant), or remove it.")
            }
            if let column, columns.contains(column) { throw InvalidValue("Row \(row) has the column \(column) twice.") }
            columns.append(column)
        }
        return columns
    }

    private static func entry(_ row: Int, cells: [String], headings: [String], columns: [Column?]) -> Entry {
        var values: [Column: String] = [:]
        for case (let column?, let cell) in zip(columns, cells) { values[column] = cell.nonEmpty }
        var entry = Entry(row: row, invitee: Invitee())
        entry.invitee.username = values[.username]
        entry.invitee.displayName = values[.name]
        entry.invitee.email = values[.email]
        do {
            let headed = zip(cells, headings).count { !$0.isEmpty && !$1.isEmpty }
            guard cells.count(where: { !$0.isEmpty }) == headed else { throw InvitationError.strayCell }
            guard cells.count > 1 || columns.count == 1 else { throw InvitationError.noSeparator }
            guard values[.username] != nil || values[.email] != nil else { throw InvitationError.nameless }
            entry.invitee = try invitee(values)
        } catch {
            entry.problem = error as? any ExplainedError ?? InvalidValue("\(error)")
        }
        return entry
    }

    private static func invitee(_ values: [Column: String]) throws -> Invitee {
        let groups = GroupName.list(column: values[.groups]).compactMap(\.trimmed.nonEmpty)
        var invitee = try Invitee(
            username: values[.username], displayName: values[.name], email: values[.email],
            groups: Set(groups.map(GroupName.init)))
        let name = try PersonalName.Change(givenName: values[.givenName], familyName: values[.familyName])
        invitee.personalName = PersonalName().applying(name)
        return invitee
    }
}
