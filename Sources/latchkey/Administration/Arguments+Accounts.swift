import Accounts
import Administration
import LatchkeyServer
import LatchkeyWire
import Settings

extension Option {
    static let app: Option = Option(
        "app", value: "APP", help: "The site whose accounts are meant, by its name or client id")
    static let byID: Option = Option("id", help: "Read USER as an id only")
    static let byName: Option = Option("name", help: "Read USER as a username only")
    static let byExternalID: Option = Option("external-id", help: "Read USER as a managed account's external id")
}

extension Arguments {
    func reference(to user: String) throws(UsageError) -> AccountReference {
        guard !has(.byID) || !has(.byName) else { throw UsageError("Give --id or --name, not both.") }
        guard !has(.byExternalID) else {
            guard !has(.byID), !has(.byName) else {
                throw UsageError("--external-id goes with neither --id nor --name.")
            }
            return AccountReference(user, as: .externalID, app: value(.app))
        }
        return AccountReference(user, as: has(.byID) ? .id : has(.byName) ? .name : .either, app: value(.app))
    }

    /// The first operand, as one of a command's actions.
    func action<Action: RawRepresentable<String> & CaseIterable>(_ type: Action.Type) throws(UsageError) -> Action {
        if let action = operands.first.flatMap(Action.init) { return action }
        let names = Action.allCases.map(\.rawValue)
        let hint = operands.first?.nearest(in: names).map { " Did you mean \($0)?" } ?? ""
        throw UsageError("Give one of the actions \(names.joined(separator: ", ")).\(hint)")
    }

    /// Prints a whole list as it is read: as one JSON array, or as a table.
    func print<Item>(
        list: (Paging) throws -> Page<Item>, json: (Item) -> JSON, table: Table, row: (Item) -> [String?]
    ) throws {
        var (table, isFirst) = (table, true)
        try Paging.forEachPage(of: list) { items in
            guard has(.json) else { return try table.print(items.map(row)) }
            guard !items.isEmpty else { return }
            let text = (isFirst ? "[\n" : ",\n") + items.map { json($0).text }.joined(separator: ",\n")
            try Console.write(Array(text.utf8))
            isFirst = false
        }
        if has(.json) { try Console.print(isFirst ? "[]" : "\n]") }
    }
}

extension Option {
    static let givenName: Option = Option("given-name", value: "NAME", help: "Its given name, for OpenID apps")
    static let familyName: Option = Option("family-name", value: "NAME", help: "Its family name, for OpenID apps")
}

extension Arguments {
    func personalName() throws(Refusal) -> PersonalName.Change {
        try PersonalName.Change(givenName: value(.givenName), familyName: value(.familyName))
    }
}

extension Set<GroupName> {
    /// Each word is a name, or several joined by commas.
    init(words: some Sequence<String>) throws {
        let names = words.flatMap { $0.unicodeScalars.split(separator: ",", omittingEmptySubsequences: false) }
        self.init(try names.map { try GroupName(String($0).trimmed) })
    }
}

extension Settings {
    func administrator() throws -> Administrator {
        try Administrator(.commandLine, doing: try commandWork())
    }
}

extension Administrator {
    func warn(aboutEmptyGroups names: [String]) throws {
        let empty = try directory.emptyGroups(among: names)
        guard !empty.isEmpty else { return }
        let groups = try directory.groups(Paging(limit: Paging.maximumLimit)).items.map(\.name)
        for name in empty {
            let hint = name.nearest(in: groups).map { "Did you mean \($0)?" } ?? "Check its spelling."
            Console.note("Warning: the group \(name) has no members yet. \(hint)")
        }
    }
}

extension AdministrationError {
    /// The description, and what to type next.
    var advice: String {
        switch self {
        case .ambiguous: "\(self) Add --id or --name."
        case .usernameTaken: "\(self) To let its owner add a passkey, use latchkey link."
        default: description
        }
    }
}
