import OAuth
import PasskeyVerifier

/// Why something was not done. The code is stable, and the message is safe to show to the client.
package enum Refusal: Error, Equatable, CustomStringConvertible {
    case invalidArgument(String)
    case invalidUsername(String)
    case invalidEmail(String)
    case verification(VerificationError)
    case openID(OAuthError)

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

    package var code: String { wording.code }
    package var description: String { wording.message }

    /// Input that could not be read. It is answered, and nothing is stored.
    package var isMalformed: Bool {
        switch self {
        case .invalidArgument, .invalidUsername, .invalidEmail: true
        case .verification(let error): error.isMalformed
        default: false
        }
    }

    /// What the failed check wanted and what it was given, for the operator.
    var mismatch: (expected: String?, received: String?)? {
        switch self {
        case .verification(let error): (error.expected, error.received)
        case .openID(let error): (error.expected, error.received)
        default: nil
        }
    }

    package var verificationError: VerificationError? {
        if case .verification(let error) = self { error } else { nil }
    }

    private var wording: (code: String, message: String) {
        switch self {
        case .invalidArgument(let message): ("invalid_argument", message)
        case .invalidUsername(let message): ("invalid_username", message)
        case .invalidEmail(let message): ("invalid_email", message)
        case .openID(let error): (error.code.rawValue, error.description)
        case .verification(let error): (error.check.rawValue, error.reason)
        case .challengeInvalid:
            ("challenge_invalid", "The challenge was not issued to this client for this ceremony. Begin again.")
        case .challengeExpired: ("challenge_expired", "The challenge has expired. Begin again.")
        case .challengeUsed: ("challenge_used", "The challenge has already been used. Begin again.")
        case .wrongAccount:
            ("wrong_account", "The passkey is not one of the named account's, or the challenge has been used.")
        case .unknownCredential: ("unknown_credential", "No account here has this passkey.")
        case .credentialDeleted: ("credential_deleted", "This passkey has been removed from its account.")
        case .accountDisabled: ("account_disabled", "This account has been disabled.")
        case .passkeyChanged: ("passkey_changed", "The passkey was removed or used elsewhere meanwhile. Begin again.")
        case .storedKeyUnreadable:
            ("stored_key_unreadable", "The server cannot read the public key that it stores for this passkey.")
        case .signUpClosed: ("signup_closed", "New accounts need an invitation.")
        case .invalidGrant: ("invalid_grant", "The link or code is wrong, has expired or has been used.")
        case .invalidTicket: ("invalid_ticket", "The ticket is wrong, has expired or has been used.")
        case .wrongContext: ("wrong_context", "The ticket was made for another browser or another action.")
        case .usernameTaken: ("username_taken", "That username is taken.")
        case .emailTaken: ("email_taken", "Another account has that email address.")
        case .userIDTaken: ("user_id_taken", "That user id is taken.")
        case .credentialTaken: ("credential_taken", "That passkey is already registered.")
        case .tooManyPasskeys:
            ("too_many_passkeys", "An account can have \(Limits.passkeysPerAccount) passkeys. Remove one first.")
        case .lastPasskey: ("last_passkey", "The last passkey of an account cannot be removed.")
        case .unknownPasskey: ("unknown_passkey", "This account has no passkey with that id.")
        case .unknownSession: ("unknown_session", "This account has no session with that id.")
        case .notSignedIn: ("not_signed_in", "There is no valid session. Sign in first.")
        case .freshCheckRequired: ("fresh_check_required", "Confirm with a passkey first.")
        case .notInGroup: ("not_in_group", "This account is not in the group that is required here.")
        case .invalidKey: ("invalid_key", "The key is missing or wrong, or has been removed.")
        case .keyInBrowser: ("key_in_browser", "A key is for servers, and is refused on a request with an Origin.")
        case .adminOriginRequired(let origin):
            (
                "admin_origin_required",
                "An account that administers must do this at \(origin), with a passkey check there."
            )
        case .linkRequired:
            ("link_required", "An account that administers has no recovery codes. Ask an administrator for a link.")
        case .forbidden(let message): ("forbidden", message)
        case .managedAccount: ("managed_account", "This account is managed by a site. Make the change there.")
        case .staffAccount:
            ("staff_account", "This account belongs to the organisation. Ask an administrator to make the change.")
        case .unknownAccount: ("unknown_account", "There is no such account.")
        case .lastAdministrator:
            ("last_administrator", "This is the last enabled administrator. Make another one first, with a passkey.")
        }
    }
}
