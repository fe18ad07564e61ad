extension OperationDescription {
    /// What an administrator, the helpdesk or a key does with other people's accounts.
    static let administration: [String: OperationDescription] = [
        "adminReadRole": .init(
            "Tells what the caller may administer. A session must have begun at the first origin.",
            answers: .object([
                "role": .choice("admin", "helpdesk", "reader", "backend"), "userId": .userID.orNull, "name": .text(),
                "accounts": .choice("personal", "staff"), "adminGroup": .text().orNull, "helpdeskGroup": .text().orNull,
                "adminOrigin": .text("The first origin."), "hasOtherOrigins": .boolean(),
            ])),
        "adminListUsers": .init(
            "Lists Latchkey's own accounts, or a site's. A site's key lists only that site's.",
            takes: .paging.adding([
                "query": .text("The start of an email, or of any word of a name.").optional, "group": .text().optional,
                "state": .choice("disabled", "one_passkey", "dormant", about: "With it, a page may be short.").optional,
                "app": .site,
            ]),
            answers: .page.adding(["users": .list(of: .user.named("User"))])),
        "adminReadUser": .init(
            "Reads an account, with its passkeys and sessions.", takes: .account,
            answers: .userDetail.named("UserDetail")),
        "adminUpdateUser": .init(
            "Changes an account. An absent value stays.",
            takes: .account.adding([
                "username": .username.optional, "displayName": .displayName.optional,
                "givenName": .displayName.optional, "familyName": .displayName.optional,
                "email": .text("Empty clears it.").optional, "disabled": .boolean().optional,
                "groups": .groups.optional,
                "addGroups": .list(of: .text(), "Groups to join. None may give a role.").optional,
                "cleanStart": .boolean("Removes every way into the account, and answers a `link`.").optional,
                "keepPasskeys": .boolean("Answers `clean_start_required` by accepting the risk.").optional,
            ]),
            answers: .userDetail.adding([
                "warnings": .list(of: .text("After a promotion, `opened_by_helpdesk`.")),
                "link": .link.orNull,
            ])),
        "adminReleaseUsername": .init(
            "Lets another account take a username that one has had.", takes: .object(["username": .username])),
        "adminDeleteUser": .init("Deletes an account.", takes: .account),
        "adminLogout": .init(
            "Ends an account's sessions, links, enrollments and tickets.",
            takes: .account.adding([
                "revokeCodes": .boolean("Whether its recovery codes, its tokens and links that it made end too.")
                    .optional
            ])),
        "adminDeletePasskey": .init(
            "Removes a passkey, which may be the last, and ends its sessions.",
            takes: .account.adding(["id": .credentialID])),
        "adminRenamePasskey": .init(
            "Renames a passkey.", takes: .account.adding(["id": .credentialID, "name": .text()]), answers: .passkey),
        "adminCreateLink": .init(
            "Makes a link with which someone adds a passkey to the account.",
            takes: .account.adding(["expiresIn": .lifetime]), answers: .link),
        "adminInvite": .init(
            "Makes an invitation.",
            takes: .object([
                "username": .username.optional, "displayName": .displayName.optional,
                "givenName": .displayName.optional, "familyName": .displayName.optional,
                "email": .text().optional,
                "groups": .groups.optional, "expiresIn": .lifetime,
            ]), answers: .newInvitation),
        "adminInviteFromFile": .init(
            "Invites everyone in a CSV file, or nobody.",
            takes: .object([
                "file": .text("In base64."), "expiresIn": .lifetime,
                "dryRun": .boolean("Changes nothing, and answers `rows` and `emptyGroups`.").optional,
            ]),
            answers: .object([
                "invitations": .list(of: .newInvitation).optional, "csv": .text("The invitations again.").optional,
                "rows": .list(of: .fileRow).optional, "emptyGroups": .groups.optional,
                "ignoredColumns": .list(of: .text()).optional,
            ])),
        "adminUpdateInvitation": .init(
            "Replaces an open invitation with a changed one, which has a new id. An absent value stays.",
            takes: .object([
                "id": .text(), "username": .text().optional, "displayName": .text().optional,
                "givenName": .text().optional, "familyName": .text().optional, "email": .text().optional,
                "groups": .groups.optional, "reissue": .boolean("Ends the old link.").optional, "expiresIn": .lifetime,
            ]), answers: .invitationMembers.adding(["url": .text("Null if the old link still works.").orNull])),
        "adminListAccess": .init(
            "Lists the apps that an account can open, or the accounts that can open an app.",
            takes: .paging.adding([
                "userId": .userID.optional, "externalId": .externalID.optional, "clientId": .text().optional,
                "app": .site,
                "csv": .wantsCSV,
            ]), answers: .page.adding(["access": .list(of: .access).optional, "csv": .csv])),
        "adminListInvitations": .init(
            "Lists open invitations, newest first.", takes: .paging,
            answers: .page.adding(["invitations": .list(of: .invitation)])),
        "adminRevokeInvitation": .init("Withdraws an invitation.", takes: .object(["id": .text()])),
        "adminListGroups": .init(
            "Lists groups.", takes: .paging, answers: .page.adding(["groups": .list(of: .group)])),
        "adminListEvents": .init(
            "Lists events, oldest first. To follow them, keep passing `next`.",
            takes: .paging.adding([
                "userId": .userID.optional, "externalId": .externalID.optional,
                "action": .text().optional,
                "refused": .boolean().optional, "actorId": .text().optional,
                "order": .choice("oldest", "newest").optional, "app": .text("A client id or a name.").optional,
                "since": .text("A date or a time.").optional, "until": .text("It is left out.").optional,
                "csv": .wantsCSV,
            ]),
            answers: .object([
                "events": .list(of: .event).optional, "csv": .csv,
                "next": .text("Null only at the end of `order=newest`.").orNull,
                "more": .boolean("Whether another page is ready."),
            ])),
        "adminCountEvents": .init(
            "Counts sign-ins and refusals for each of the last 14 days.",
            takes: .object(["utcOffsetMinutes": .integer(in: -1440...1440).optional]),
            answers: .object([
                "days": .list(of: .object(["day": .text(), "signIns": .integer(), "refusals": .integer()]))
            ])),
    ]
}

extension Shape {
    /// Exactly one of the two names the account.
    fileprivate static let account: Shape = object([
        "userId": text("Names the account, unless `externalId` does.").optional, "externalId": externalID.optional,
        "app": site,
    ])
    static let site: Shape = text("The name or client id of a site.").optional
    private static let manager: Shape = text("The client id of the app that manages the account.").orNull
    static let paging: Shape = object([
        "limit": integer("The default is 50.", in: 1...500).optional,
        "after": text("The `next` of the page before.").optional,
    ])
    static let page: Shape = object(["next": text("For `after`. Null at the end.").orNull])
    fileprivate static let lifetime: Shape = integer("How many seconds it lasts.").optional
    fileprivate static let wantsCSV: Shape = boolean("Answers `csv` in place of the list.").optional
    fileprivate static let csv: Shape = text("The pages of a list, joined, are a file.").optional
    private static let role: Shape = choice("admin", "helpdesk").orNull

    fileprivate static let user: Shape = object([
        "userId": userID, "externalId": externalID.orNull, "app": manager, "username": text().orNull,
        "displayName": text(),
        "givenName": text().orNull, "familyName": text().orNull, "email": text().orNull, "emailVerified": boolean(),
        "disabled": boolean(), "groups": groups, "role": role,
        "passkeyCount": integer(), "createdAt": time().orNull, "lastUsedAt": time().orNull, "lastSeenAt": time().orNull,
        "openedByHelpdeskAt": time("When a helpdesk link or invitation last added a passkey.").orNull,
    ])
    fileprivate static let userDetail: Shape = user.adding([
        "passkeys": list(of: passkey), "sessions": list(of: session), "recoveryCodesLeft": integer(),
        "apps": list(of: appUse, "The OpenID apps that it has signed in to in the last year."),
    ])
    private static let appUse: Shape = object([
        "clientId": text(), "name": text(), "lastSignInAt": time(),
        "logout": choice("pending", "sent", "failed", "unsupported", about: "How far the app is told of sign-outs.")
            .orNull,
    ])

    private static let actor: Shape = object([
        "actor": text("`command`, `key:NAME` or `person:NAME`.").orNull,
        "actorKind": choice("command", "person", "key").orNull, "actorId": text().orNull, "actorName": text().orNull,
    ])
    private static let invitee: KeyValuePairs<String, Shape> = [
        "username": text().orNull, "displayName": text().orNull, "givenName": text().orNull,
        "familyName": text().orNull, "email": text().orNull, "groups": groups,
    ]
    fileprivate static let invitationMembers: Shape = actor.adding(invitee).adding([
        "id": text(), "createdAt": time(), "expiresAt": time().orNull, "role": text("Its maker's role.").orNull,
    ])
    fileprivate static let invitation: Shape = invitationMembers.named("Invitation")
    fileprivate static let newInvitation: Shape = object(invitee).adding([
        "id": text(), "url": text("It is shown only here."), "expiresAt": time(),
    ])
    fileprivate static let fileRow: Shape = object(invitee).adding([
        "row": integer(), "problem": text("An error code.").orNull, "reason": text().orNull,
    ])
    fileprivate static let access: Shape = object([
        "clientId": text(), "appName": text(), "userId": userID, "username": text().orNull, "displayName": text(),
        "email": text().orNull, "through": list(of: text(), "The groups that admit."), "lastSeenAt": time().orNull,
    ])
    fileprivate static let event: Shape = actor.adding([
        "id": integer(), "at": time(), "action": text(), "refusal": text("Null if the action was done.").orNull,
        "anonymous": boolean("Whether anyone could have caused it."), "userId": userID.orNull,
        "externalId": externalID.orNull, "app": manager, "username": text().orNull, "detail": text().orNull,
        "newBrowser": boolean("Whether it is a sign-in from a browser that had not held a session of the account."),
        "passkeyName": text().orNull, "address": text().orNull, "userAgent": text().orNull, "requestId": text().orNull,
    ]).named("Event")
    fileprivate static let group: Shape = object([
        "name": text(), "members": integer("Counted up to 1,000."), "moreMembers": boolean(), "role": role,
    ]).named("Group")
}
