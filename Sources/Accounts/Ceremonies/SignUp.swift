import MariaDB
import PasskeyVerifier
import WireFormats

extension Accounts {
    /// Reserves nothing: whoever finishes first gets the id and the name.
    package func beginSignUp(
        id: UserID = .random(), username: Username?, displayName: String? = nil, grant secret: String? = nil,
        on terms: Terms, by client: Client
    ) throws -> CreationOptions {
        let displayName = try displayName?.limited(to: Limits.profileTextLength, as: "displayName").trimmed
        return try attempt(.signUp, by: client) { _ in
            // The invitation comes first, so that a closed site does not tell strangers which names are taken.
            let invitation = try secret.map { try grant($0, ofKinds: [.invitation]) }
            guard invitation != nil || !policy.requiresInvitation else { throw Refusal.signUpClosed }
            let name = invitation?.invitedUsername ?? username?.text
            try requireUnclaimed(id)
            if let name, try account(named: name) != nil { throw Refusal.usernameTaken }

            let shownName = displayName.flatMap { $0.isEmpty ? nil : $0 } ?? name ?? "New User"
            let wanted = Account(id: id, username: name, displayName: shownName)
            let ceremony = try begin(.signUp, on: terms, by: client)
            try database.transaction {
                // GREATEST of a null is null, so an account that has just been finished does not turn pending again.
                try database.execute(
                    """
                    INSERT INTO user (id, pending_until) VALUES (\(id), \(ceremony.expiresAt))
                    ON DUPLICATE KEY UPDATE pending_until = GREATEST(pending_until, VALUES(pending_until))
                    """)
                try store(Registration(account: wanted, grantID: invitation?.id), for: ceremony)
            }
            return CreationOptions(account: wanted, excluded: [], ceremony: ceremony, policy: policy)
        }
    }

    package func finishSignUp(
        _ response: RegistrationResponse, claim: Claim = Claim(), over dialect: Dialect, by client: Client
    ) throws -> SignedIn {
        try attempt(.signUp, by: client) { event in
            let (ceremony, challenge) = try resume(.signUp, from: response.clientData, over: dialect, by: client)
            let registration = try registration(for: ceremony)
            let account = registration.account
            try claim.check(against: account)
            let verified = try verify(response, answering: challenge, in: ceremony)
            guard registration.grantID != nil || !policy.requiresInvitation else { throw Refusal.signUpClosed }

            return try database.transaction {
                let wasPending = try activate(account)
                try spendRegistration(ceremony)
                guard wasPending, try !isRetired(account.id) else { throw Refusal.userIDTaken }
                let invitation = try registration.grantID.map(spendGrant)
                for group in invitation?.invitedGroups ?? [] {
                    try database.execute("INSERT INTO usergroup (user_id, name) VALUES (\(account.id), \(group))")
                }
                let passkey = try insertPasskey(verified, named: nil, for: account.id)
                let session = NewSession(
                    after: verified, of: passkey.id, for: account, on: ceremony.terms, by: client, at: now)
                try database.execute(NewSession.insert([session]))
                // A copy, because a refusal at the commit must not name an account that never came to be.
                var done = event
                (done.userID, done.passkeyID, done.detail) = (account.id, passkey.id, invitation.map { _ in "invited" })
                try record([done])
                return session.signedIn
            }
        }
    }

    private func requireUnclaimed(_ id: UserID) throws {
        let isTaken = try database.exists(
            "SELECT 1 FROM user WHERE id_key = \(id.key) OR imported_handle = \(Base64.url(id.handle))")
        guard !isTaken, try !isRetired(id) else { throw Refusal.userIDTaken }
    }

    func isRetired(_ id: UserID) throws -> Bool {
        try database.exists("SELECT 1 FROM retired WHERE kind = 'user' AND id_hash = \(id.retiredHash)")
    }

    /// Turns the pending row into the account, unless another sign-up has. The unique keys settle any race.
    private func activate(_ account: Account) throws -> Bool {
        do {
            let result = try database.execute(
                """
                UPDATE user SET id = \(account.id), id_key = \(account.id.key), username = \(account.username),
                    username_key = \(account.username.map(Username.key)), display_name = \(account.displayName),
                    creation_date = \(now), pending_until = NULL
                WHERE id = \(account.id) AND pending_until IS NOT NULL
                """)
            let handle = Base64.url(account.id.handle)
            return try result.matchedRows == 1
                && !database.exists("SELECT 1 FROM user WHERE imported_handle = \(handle)")
        } catch let error as DatabaseError {
            guard case .duplicate(let key) = error.kind else { throw error }
            throw key == "username_key" ? Refusal.usernameTaken : Refusal.userIDTaken
        }
    }
}
