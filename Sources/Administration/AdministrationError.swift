import Accounts
import LatchkeyWire

/// Why an administrator's request was not carried out. It may name accounts, so only administrators see it.
package enum AdministrationError: ExplainedError {
    case notFound(AccountReference)
    /// The text is the id of one account, and the username of `other`.
    case ambiguous(String, other: UserID)
    case sharedName(String)
    case usernameTaken(String)
    case nameNotReserved(String)
    case accountDisabled
    case notInGroup(String, actual: [String])
    case tooManyGroups
    case groupGivesRole
    case cleanStartRequired(isOpenedByHelpdesk: Bool)
    case unknownInvitation
    case unknownKey(String)
    case keyNameTaken(String)
    case keyNeedsApp

    package var explanation: Explanation {
        switch self {
        case .notFound(let reference):
            (404, "unknown_account", "No account has the \(reference.reading.rawValue) \"\(reference.text)\".")
        case .ambiguous(let text, let other):
            (
                409, "ambiguous_account",
                "\"\(text)\" is ambiguous: it is the id of one account, and the username of the account \(other)."
            )
        case .sharedName(let name):
            (
                409, "ambiguous_account",
                "Several of the site's accounts are called \"\(name)\". Give an id or an external id."
            )
        case .usernameTaken(let name):
            (409, "username_taken", "The username \"\(name)\" is taken, by an account that has it or once had it.")
        case .nameNotReserved(let name):
            (404, "name_not_reserved", "The username \"\(name)\" is not being kept for an account that once had it.")
        case .accountDisabled:
            (409, "account_disabled", "The account is disabled, so a link would not work. Enable it first.")
        case .notInGroup(let name, let actual):
            (
                409, "not_in_group",
                "The account is not in the group \(name). Its groups: \(actual.isEmpty ? "none" : actual.joined(separator: ", "))."
            )
        case .tooManyGroups:
            (
                409, "too_many_groups",
                "An account can be in \(Limits.groupsPerAccount) groups, or fewer with very long names."
            )
        case .cleanStartRequired(let isOpenedByHelpdesk):
            (
                409, "clean_start_required",
                (isOpenedByHelpdesk
                    ? "The helpdesk has opened this account, so it" : "A page on another of the origins")
                    + " may hold one of the account's passkeys, and would be promoted with it. Give a clean start with the "
                    + "promotion (cleanStart, or --clean-start), or accept that risk (keepPasskeys, or --keep-passkeys)."
            )
        case .keyNeedsApp:
            (
                409, "app_required",
                "There is a backend key already, so say whose users this one is for. For another site, run latchkey apps "
                    + "add NAME --site ORIGIN, and give --app NAME. For the same users, give --app default."
            )
        case .groupGivesRole: (409, "group_gives_role", "addGroups promotes nobody. Give the whole list as groups.")
        case .unknownInvitation: (404, "unknown_invitation", "No open invitation has that id.")
        case .unknownKey(let name): (404, "unknown_key", "No key has the name \"\(name)\".")
        case .keyNameTaken(let name): (409, "key_name_taken", "There is already a key named \"\(name)\".")
        }
    }
}
