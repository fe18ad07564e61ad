/// What becomes of the ways into an account that is given a role.
///
/// Nothing in a registration proves who made it. If the helpdesk has opened the account, or pages on another origin can
/// register passkeys, the administrator must therefore choose before the role is given.
package enum PromotionTerms: Sendable {
    case unstated
    /// Whoever holds one of its passkeys is promoted with it. Its sessions and links end.
    case keepPasskeys
    /// Removes every way into the account, and makes a link for its owner. This needs no promotion.
    case cleanStart

    package init(cleanStart: Bool, keepPasskeys: Bool) {
        self = cleanStart ? .cleanStart : keepPasskeys ? .keepPasskeys : .unstated
    }
}
