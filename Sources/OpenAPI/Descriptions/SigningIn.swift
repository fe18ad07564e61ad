import Accounts

extension OperationDescription {
    /// The ceremonies, and what surrounds them.
    static let signingIn: [String: OperationDescription] = [
        "createUser": .init(
            "Makes an account with its first passkey, and signs in.",
            takes: .anyOf(.beginSignUp, .finishSignUp), answers: .anyOf(.registrationOptions, .signedIn)),
        "login": .init(
            "Signs in, for a session or for a ticket.", takes: .anyOf(.beginSignIn, .finishSignIn),
            answers: .anyOf(.signInOptions, .signedIn, .object(["ticket": .text("For `redeem`.")]).named("Ticket")),
            needsAccept: true),
        "confirm": .init(
            "Checks a passkey of the signed-in person, which makes the session fresh.",
            takes: .anyOf(.empty, .assertion.named("Assertion")),
            answers: .anyOf(.object(["publicKey": .requestOptions]), .empty)),
        "addPasskey": .init(
            "Adds a passkey, in a fresh session or with a grant. A link or a recovery code also signs in.",
            takes: .anyOf(.beginAddPasskey, .newCredential.named("NewCredential")),
            answers: .anyOf(
                .registrationOptions, .passkey, .newSession.adding(["passkeyId": .credentialID]).named("AddedByGrant"))),
        "readGrant": .init(
            "Tells what a grant is for, without spending it.", takes: .object(["grant": .text()]),
            answers: .object([
                "kind": .choice("invitation", "link", "recovery", "enrollment", "conditional_enrollment"),
                "username": .text("Empty for none."), "displayName": .text(),
            ])),
        "checkReturn": .init(
            "Tells whether a browser may be sent to an address after signing in.", takes: .object(["url": .text()]),
            answers: .object(["url": .text()])),
    ]
}

extension Shape {
    fileprivate static let sessionKind: Shape = choice("cookie", "token", about: "How the session is kept.").optional

    fileprivate static let beginSignUp: Shape = object([
        "userId": text("A UUID. The default is a random one.").optional, "username": username.optional,
        "displayName": displayName.optional, "grant": text("An invitation.").optional, "session": sessionKind,
    ]).named("BeginSignUp")

    fileprivate static let finishSignUp: Shape = newCredential.adding([
        "userId": text("If given, the ceremony must have begun for this account.").optional,
        "username": username.optional, "displayName": displayName.optional,
    ]).named("FinishSignUp")

    fileprivate static let beginSignIn: Shape = object([
        "username": text("If given, only that account's passkeys can answer.").optional,
        "session": choice("cookie", "token", "ticket", about: "A ticket needs a `context` in both steps.").optional,
        "context": context.optional,
        "app": text("The name or client id of a site, for a ticket. A site's page need not give it.").optional,
    ]).named("BeginSignIn")

    fileprivate static let finishSignIn: Shape = assertion.adding([
        "userId": text("If given, the passkey must belong to this account.").optional,
        "username": text("If given, the passkey must belong to the account of this name.").optional,
        "context": context.optional,
    ]).named("FinishSignIn")

    fileprivate static let beginAddPasskey: Shape = object([
        "name": text("The default is its provider's.", length: 0...Limits.passkeyNameLength).optional,
        "grant": text("A link's grant, a recovery code, or a grant from `enroll`.").optional, "session": sessionKind,
    ]).named("BeginAddPasskey")

    fileprivate static let newSession: Shape = object([
        "userId": userID, "displayName": text(), "credo": text(), "bearerToken": text("For `Authorization: Bearer`."),
    ])
    fileprivate static let signedIn: Shape = newSession.named("SignedIn")

    fileprivate static let registrationOptions: Shape = object(["publicKey": creationOptions])
        .named("RegistrationOptions")

    fileprivate static let signInOptions: Shape = object([
        "challenge": text("The same as in `publicKey`."),
        "allowedIDs": list(of: text(), "Credential ids in padded standard base64."), "publicKey": requestOptions,
    ]).named("SignInOptions")
}
