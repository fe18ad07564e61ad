import MariaDB
import PasskeyVerifier

/// What waits in `userchallenge` between the two steps of a registration.
struct Registration {
    /// For a sign-up, the account as it is wanted.
    let account: Account
    var passkeyName: String?
    var grantID: Int?
}

extension Accounts {
    func store(_ registration: Registration, for ceremony: Ceremony) throws {
        let account = registration.account
        try database.execute(
            """
            INSERT INTO userchallenge (user_id, challenge, id, expires_at, wanted_id, wanted_username,
                wanted_display_name, passkey_name, grant_id)
            VALUES (\(account.id), \(ceremony.challenge), \(ceremony.id), \(ceremony.expiresAt), \(account.id),
                \(account.username), \(account.displayName), \(registration.passkeyName), \(registration.grantID))
            """)
    }

    func registration(for ceremony: Ceremony) throws -> Registration {
        let found = try database.first(
            """
            SELECT wanted_id, wanted_username, wanted_display_name, '', passkey_name, grant_id
            FROM userchallenge WHERE \(ceremony.rowKey)
            """
        ) { Registration(account: try Account(&$0), passkeyName: try $0.next(), grantID: try $0.next()) }
        guard let found else { throw Refusal.challengeUsed }
        return found
    }

    func verify(
        _ response: RegistrationResponse, answering challenge: Challenge, in ceremony: Ceremony
    ) throws -> VerifiedRegistration {
        try policy.relyingParty.verifyRegistration(
            response, challenge: challenge, userVerification: ceremony.userVerification,
            policy: policy.authenticators, at: now)
    }

    func spendRegistration(_ ceremony: Ceremony) throws {
        guard try database.execute("DELETE FROM userchallenge WHERE \(ceremony.rowKey)").matchedRows == 1 else {
            throw Refusal.challengeUsed
        }
    }
}
