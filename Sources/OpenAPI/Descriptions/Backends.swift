extension OperationDescription {
    /// What a site's own server calls.
    static let backends: [String: OperationDescription] = [
        "verify": .init(
            "Tells whose session a token or cookie is. The `Latchkey-Groups` header lists the account's groups.",
            takes: .object([
                "group": .text("Names with commas between them. The account must be in one.").optional,
                "maxAge": .integer("The most seconds since a passkey check.", in: 0...Int(UInt32.max)).optional,
            ]), answers: .profile),
        "enroll": .init(
            "Makes a managed account or updates its names, and gives a grant for one passkey.",
            takes: .object([
                "externalId": .externalID, "username": .username.optional, "displayName": .displayName.optional,
                "givenName": .displayName.optional, "familyName": .displayName.optional,
                "email": .text("It does not count as verified.").optional,
                "conditional": .boolean("Whether the passkey may be made with no prompt.").optional,
            ]),
            answers: .object(["userId": .userID, "grant": .text("For `addPasskey`."), "expiresAt": .time()])),
        "redeem": .init(
            "Spends a ticket, and tells whose passkey made it. A refusal spends nothing.",
            takes: .object([
                "ticket": .text(), "context": .context,
                "userId": .text("If given, the passkey must belong to this account.").optional,
                "externalId": .text("If given, the passkey must belong to this managed account.").optional,
            ]),
            answers: .object([
                "userId": .userID,
                "externalId": .text("Null if the account is not managed, and so is not one of the site's.").orNull,
                "username": .text("Empty for none."), "displayName": .text(), "email": .text("Empty for none."),
                "groups": .groups, "passkeyId": .credentialID,
                "userVerified": .boolean("Whether the authenticator checked a PIN or biometrics."),
                "at": .time("When the passkey was used."),
            ])),
    ]

    /// What monitoring calls.
    static let status: [String: OperationDescription] = [
        "health": .init("Answers 200 while the database does.", answers: .object(["status": .choice("ok")])),
        "ready": .init(
            "As `health`, but it also answers during an overload.", answers: .object(["status": .choice("ok")])),
        "metrics": .init("Gives this pool's counters.", answers: nil, orText: "Prometheus's text format."),
    ]
}
