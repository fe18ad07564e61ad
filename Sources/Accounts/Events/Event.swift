import FoundationEssentials
import LatchkeyWire
import MariaDB
import PasskeyVerifier

/// One line of the audit trail: something that was done, or refused.
package struct Event: Sendable {
    /// Stored as text, and so part of what SQL users rely on.
    package enum Action: String, Sendable, SQLValue, CaseIterable {
        case signUp = "sign_up"
        case signIn = "sign_in"
        case confirm
        case enroll
        case redeemTicket = "redeem_ticket"
        case signOut = "sign_out"
        case verify
        case updateProfile = "update_profile"
        case deleteAccount = "delete_account"
        case addPasskey = "add_passkey"
        case renamePasskey = "rename_passkey"
        case deletePasskey = "delete_passkey"
        case backupFlagsChanged = "backup_flags_changed"
        case counterDidNotRise = "counter_did_not_rise"
        case revokeSession = "revoke_session"
        case createRecoveryCodes = "create_recovery_codes"
        case revokeRecoveryCodes = "revoke_recovery_codes"
        case createLink = "create_link"
        case readGrant = "read_grant"
        case createInvitation = "create_invitation"
        case disableAccount = "disable_account"
        case enableAccount = "enable_account"
        case endSessions = "end_sessions"
        case changeRPID = "change_rp_id"
        case addToGroup = "add_to_group"
        case removeFromGroup = "remove_from_group"
        case importAccount = "import_account"
        case restoreBackup = "restore_backup"
        case confirmSecret = "confirm_secret"
        case appSignIn = "app_sign_in"
        case appRefresh = "app_refresh"
        case appIntrospect = "app_introspect"
        case appRevoke = "app_revoke"
        case appSignOut = "app_sign_out"
        case addApp = "add_app"
        case updateApp = "update_app"
        case removeApp = "remove_app"
        case replaceAppSecret = "replace_app_secret"
        case rotateSigningKey = "rotate_signing_key"
        case inviteAccount = "invite_account"
        case renameAccount = "rename_account"
        case releaseUsername = "release_username"
        case changeEmail = "change_email"
        case cleanStart = "clean_start"
        case revokeInvitation = "revoke_invitation"
        case createKey = "create_key"
        case removeKey = "remove_key"
        case addAccount = "add_account"
        case createToken = "create_token"
        case revokeToken = "revoke_token"
        case approveDevice = "approve_device"
        case denyDevice = "deny_device"
        case addWebhook = "add_webhook"
        case removeWebhook = "remove_webhook"
        /// Only ever refused.
        case administer
    }

    /// The detail of a sign-in that brought no `BrowserMark` of its account.
    static let newBrowserDetail: String = "new_browser"

    /// A link or a recovery code also starts a session, and always counts, since it is the way in for a new device.
    package static func isFromNewBrowser(action: String, refusal: String?, detail: String?) -> Bool {
        guard refusal == nil, let detail else { return false }
        let isSignIn = action == Action.signIn.rawValue && detail == newBrowserDetail
        let grants = [OneTimeSecret.Kind.link.rawValue, OneTimeSecret.Kind.recovery.rawValue]
        return isSignIn || (action == Action.addPasskey.rawValue && grants.contains(detail))
    }

    var action: Action
    let at: Date
    let caller: Caller?
    package var userID: UserID?
    /// Nil when people act on their own accounts.
    var actor: EventActor?
    var former: FormerAccount?
    package var passkeyID: Int?
    /// The client id of the app that it concerns.
    package var appID: String?
    package var detail: String?
    package var refusal: (any ExplainedError)?
    /// Whether the caller has shown a session, a grant or a valid signature. If not, anyone could have caused this.
    package var isProven: Bool = false

    package init(_ action: Action, at: Date, by caller: Caller?) {
        self.action = action
        self.at = at
        self.caller = caller
        actor = caller?.actor
    }

    package var isAnonymous: Bool { refusal != nil && !isProven }

    package mutating func attribute(to session: Session) {
        (userID, isProven) = (session.account.id, true)
    }

    /// A further event about the same account and passkey.
    func noting(_ action: Action, _ detail: String) -> Event {
        var event = self
        (event.action, event.detail) = (action, detail)
        return event
    }
}
