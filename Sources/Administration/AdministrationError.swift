import Accounts

/// Why an administrator's request was not carried out. It may name accounts, so only administrators see it.
package enum AdministrationError: Error, CustomStringConvertible {
    case notFound(AccountReference)
    /// The text is the id of one account, and the username of `other`.
    case ambiguous(String, other: UserID)
    case usernameTaken(String)
    case nameNotReserved(String)
    case accountDisabled
    case notInGroup(String, actual: [String])
    case tooManyGroups
    case cleanStartRequired(isOpenedByHelpdesk: Bool)
    case unknownInvitation
    case unknownKey(String)
    case keyNameTaken(String)

    /// A stable name for the cause.
    package var code: String {
        switch self {
        case .notFound: Refusal.unknownAccount.code
        case .ambiguous: "ambiguous_account"
        case .usernameTaken: Refusal.usernameTaken.code
        case .accountDisabled: Refusal.accountDisabled.code
        case .notInGroup: Refusal.notInGroup.code
        case .nameNotReserved: "name_not_reserved"
        case .tooManyGroups: "too_many_groups"
        case .cleanStartRequired: "clean_start_required"
        case .unknownInvitation: "unknown_invitation"
        case .unknownKey: "unknown_key"
        case .keyNameTaken: "key_name_taken"
        }
    }

    package var description: String {
        switch self {
        case .notFound(let reference):
            "No account has the \(reference.reading.rawValue) \"\(reference.text)\"."
        case .ambiguous(let text, let other):
            "\"\(text)\" is ambiguous: it is the id of one account, and the username of the account \(other)."
        case .usernameTaken(let name): "The username \"\(name)\" is taken, by an account that has it or once had it."
        case .nameNotReserved(let name): "The username \"\(name)\" is not being kept for an account that once had it."
        case .accountDisabled: "The account is disabled, so a link would not work. Enable it first."
        case .notInGroup(let name, let actual):
            "The account is not in the group \(name). Its groups: \(actual.isEmpty ? "none" : actual.joined(separator: ", "))."
        case .tooManyGroups: "An account can be in \(Limits.groupsPerAccount) groups."
        case .cleanStartRequired(let isOpenedByHelpdesk):
            (isOpenedByHelpdesk ? "The helpdesk has opened this account, so it" : "A page on another of the origins")
                + " may hold one of the account's passkeys, and would be promoted with it. Give a clean start with the "
                + "promotion (cleanStart, or --clean-start), or accept that risk (keepPasskeys, or --keep-passkeys)."
        case .unknownInvitation: "No open invitation has that id."
        case .unknownKey(let name): "No key has the name \"\(name)\"."
        case .keyNameTaken(let name): "There is already a key named \"\(name)\"."
        }
    }
}
