import LatchkeyWire
import PasskeyVerifier

/// Why something was not done to an account.
package enum Refusal: ExplainedError, Equatable {
    case invalidArgument(String)
    case invalidUsername(String)
    case invalidEmail(String)
    case verification(VerificationError)

    case challengeInvalid
    case challengeExpired
    case challengeUsed
    case wrongAccount
    case unknownCredential
    case credentialDeleted
    case accountDisabled
    /// Between the check and the commit, the passkey was removed or its counter moved past this one.
    case passkeyChanged
    /// The fault is in the database, not in the request.
    case storedKeyUnreadable

    case signUpClosed
    case invalidGrant
    case invalidTicket
    case wrongContext
    case unknownSite(String)
    /// A site's page or account was to have something other than that site's tickets and enrollments.
    case siteOnly
    case usernameTaken
    case emailTaken
    case userIDTaken
    case credentialTaken
    case tooManyPasskeys
    case lastPasskey
    case unknownPasskey
    case unknownSession

    case notSignedIn
    case freshCheckRequired
    case notInGroup

    case invalidKey
    case keyInBrowser
    /// The value is the first origin.
    case adminOriginRequired(String)
    case linkRequired
    /// The actor is known, and its role does not allow this.
    case forbidden(String)
    case managedAccount
    case staffAccount
    case unknownAccount
    case lastAdministrator

    /// Input that could not be read. It is answered, and nothing is stored.
    package var isMalformed: Bool {
        switch self {
        case .invalidArgument, .invalidUsername, .invalidEmail: true
        case .verification(let error): error.isMalformed
        default: false
        }
    }

    package var mismatch: (expected: String?, received: String?) {
        if case .verification(let error) = self { (error.expected, error.received) } else { (nil, nil) }
    }

    package var explanation: Explanation {
        switch self {
        case .invalidArgument(let message): (400, "invalid_argument", message)
        case .invalidUsername(let message): (400, "invalid_username", message)
        case .invalidEmail(let message): (400, "invalid_email", message)
        case .verification(let error): (400, error.check.rawValue, error.reason)
        case .challengeInvalid:
            (400, "challenge_invalid", "The challenge was not issued to this client for this ceremony. Begin again.")
        case .challengeExpired: (400, "challenge_expired", "The challenge has expired. Begin again.")
        case .challengeUsed: (400, "challenge_used", "The challenge has already been used. Begin again.")
        case .wrongAccount:
            (400, "wrong_account", "The passkey is not one of the named account's, or the challenge has been used.")
        case .unknownCredential: (404, "unknown_credential", "No account here has this passkey.")
        case .credentialDeleted: (404, "credential_deleted", "This passkey has been removed from its account.")
        case .accountDisabled: (400, "account_disabled", "This account has been disabled.")
        case .passkeyChanged:
            (400, "passkey_changed", "The passkey was removed or used elsewhere meanwhile. Begin again.")
        case .storedKeyUnreadable:
            (500, "stored_key_unreadable", "The server cannot read the public key that it stores for this passkey.")
        case .signUpClosed: (403, "signup_closed", "New accounts need an invitation.")
        case .invalidGrant: (403, "invalid_grant", "The link or code is wrong, has expired or has been used.")
        case .invalidTicket: (400, "invalid_ticket", "The ticket is wrong, has expired or has been used.")
        case .wrongContext: (400, "wrong_context", "The ticket was made for another browser or another action.")
        case .unknownSite(let text):
            (404, "unknown_app", "No site has the name or client id \"\(text.printable.clipped(to: 128))\".")
        case .siteOnly:
            (
                403, "site_only",
                "A site and its accounts get only that site's tickets and enrollments: no session or link."
            )
        case .usernameTaken: (409, "username_taken", "That username is taken.")
        case .emailTaken: (409, "email_taken", "Another account has that email address.")
        case .userIDTaken: (409, "user_id_taken", "That user id is taken.")
        case .credentialTaken: (409, "credential_taken", "That passkey is already registered.")
        case .tooManyPasskeys:
            (409, "too_many_passkeys", "An account can have \(Limits.passkeysPerAccount) passkeys. Remove one first.")
        case .lastPasskey: (409, "last_passkey", "The last passkey of an account cannot be removed.")
        case .unknownPasskey: (404, "unknown_passkey", "This account has no passkey with that id.")
        case .unknownSession: (404, "unknown_session", "This account has no session with that id.")
        case .notSignedIn: (401, "not_signed_in", "There is no valid session. Sign in first.")
        case .freshCheckRequired: (403, "fresh_check_required", "Confirm with a passkey first.")
        case .notInGroup: (403, "not_in_group", "This account is not in the group that is required here.")
        case .invalidKey: (401, "invalid_key", "The key is missing or wrong, or has been removed.")
        case .keyInBrowser: (403, "key_in_browser", "A key is for servers, and is refused on a request with an Origin.")
        case .adminOriginRequired(let origin):
            (
                403, "admin_origin_required",
                "An account that administers must do this at \(origin), with a passkey check there."
            )
        case .linkRequired:
            (
                403, "link_required",
                "An account that administers has no recovery codes. Ask an administrator for a link."
            )
        case .forbidden(let message): (403, "forbidden", message)
        case .managedAccount: (403, "managed_account", "This account is managed by a site. Make the change there.")
        case .staffAccount:
            (403, "staff_account", "This account belongs to the organisation. Ask an administrator to make the change.")
        case .unknownAccount: (404, "unknown_account", "There is no such account.")
        case .lastAdministrator:
            (
                409, "last_administrator",
                "This is the last enabled administrator. Make another one first, with a passkey."
            )
        }
    }
}
