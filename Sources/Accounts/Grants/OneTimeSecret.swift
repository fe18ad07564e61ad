import FoundationEssentials
import MariaDB

/// An invitation, link, recovery code or enrollment that can still be used. The API calls it a grant.
package struct OneTimeSecret: Sendable {
    package enum Kind: String, Sendable, SQLValue, CaseIterable {
        case invitation, link, recovery
        /// From a backend's `enroll`. It adds a passkey and starts no session.
        case enrollment
        /// The same, and that passkey may be made with no prompt.
        case conditionalEnrollment = "conditional_enrollment"

        package var isEnrollment: Bool { self == .enrollment || self == .conditionalEnrollment }
    }

    let id: Int
    package let kind: Kind
    let userID: UserID?
    let sessionID: SessionID?
    /// Empty unless this is an invitation.
    package let invitee: Invitee
    /// Nil for what people make for their own accounts.
    let maker: GrantMaker?
}

/// What an invitation gives to the account that it makes.
package struct Invitee: Sendable {
    package var username: String?
    package var displayName: String?
    package var personalName: PersonalName = PersonalName()
    package var email: String?
    package var groups: [String] = []

    package init() {}

    /// Apps trust groups, email addresses and these names, so only an administrator gives them out.
    package var isWithinHelpdeskPower: Bool { groups.isEmpty && email == nil && personalName.isEmpty }
}

/// Who made a grant for someone else, and in which role. The grant works only while they could still make it.
package struct GrantMaker: Sendable {
    package let actor: EventActor
    package let role: Role

    package init(_ actor: EventActor, as role: Role) {
        self.actor = actor
        self.role = role
    }

    package init(_ key: APIKey) { self.init(EventActor(key), as: key.role) }
}

/// An open invitation, as an administrator sees it in a list.
package struct Invitation: Sendable {
    package let id: Int
    package let createdAt: Date
    package let expiresAt: Date
    package let invitee: Invitee
    package let maker: GrantMaker
}
