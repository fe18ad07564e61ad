/// What becomes of the ways into an account that is given a role.
///
/// Nothing in a registration proves who made it, so an app on one of Latchkey's origins may hold even the passkey of a
/// sign-up. Where there is an admin origin, the administrator must therefore choose before the role is given.
package enum PromotionTerms: Sendable {
    case unstated
    /// Whoever holds one of its passkeys is promoted with it. Where there is an admin origin, its sessions and links end.
    case keepPasskeys
    /// Removes every way into the account, and makes a link for its owner. This needs no promotion.
    case cleanStart

    package init(cleanStart: Bool, keepPasskeys: Bool) {
        self = cleanStart ? .cleanStart : keepPasskeys ? .keepPasskeys : .unstated
    }
}
