import Accounts

extension OperationDescription {
    /// What a signed-in person does with their account.
    static let ownAccount: [String: OperationDescription] = [
        "readUser": .init("Tells who is signed in.", answers: .profile),
        "updateUser": .init(
            "Changes the profile. An absent value stays. A username can be set only while there is none.",
            takes: .object([
                "username": .username.optional, "displayName": .displayName.optional,
                "credo": .text(length: 0...Limits.profileTextLength).optional,
            ]), answers: .profile),
        "deleteUser": .init("Deletes the account. The session must be fresh, unless an app started it with cookies."),
        "listPasskeys": .init(
            "Lists the account's passkeys, oldest first.",
            answers: .object([
                "passkeys": .list(of: .passkey), "userHandle": .text(), "recoveryCodesLeft": .integer(),
                "otherUserHandles": .list(of: .text("Of an imported passkey that does not have the account's.")),
                "removedIds": .list(of: .text("A passkey that a device may be told to drop.")),
            ])),
        "renamePasskey": .init(
            "Renames a passkey.",
            takes: .object(["id": .credentialID, "name": .text(length: 1...Limits.passkeyNameLength)]),
            answers: .passkey),
        "deletePasskey": .init(
            "Removes a passkey, and ends the other sessions that it started. The session must be fresh.",
            takes: .object(["id": .credentialID])),
        "logout": .init("Ends this session."),
        "listActivity": .init(
            "Lists the account's latest sign-ins and changes, newest first.",
            answers: .object([
                "events": .list(
                    of: .object([
                        "at": .time(), "action": .text(), "newBrowser": .boolean(), "byOwner": .boolean(),
                        "address": .text().orNull.optional, "userAgent": .text().orNull.optional,
                    ]))
            ])),
        "listSessions": .init(
            "Lists the account's sessions, newest first.", answers: .object(["sessions": .list(of: .session)])),
        "revokeSession": .init(
            "Ends a session.", takes: .object(["id": .text("A session's id, or `others` for all but this one.")])),
        "createRecoveryCodes": .init(
            "Makes recovery codes, which replace any earlier ones. The session must be fresh.",
            answers: .object(["codes": .list(of: .text())])),
        "createLink": .init("Makes a link for adding another device. The session must be fresh.", answers: .link),
    ]
}
