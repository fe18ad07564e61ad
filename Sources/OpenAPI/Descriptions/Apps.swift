extension OperationDescription {
    /// The OpenID provider's own endpoints are in its discovery document.
    static let apps: [String: OperationDescription] = [
        "readApp": .init(
            "Gives the name of an app.", takes: .object(["clientId": .text()]),
            answers: .object(["name": .text(), "device": .boolean("Whether another device may approve a sign-in.")])),
        "listApps": .init(
            "Lists the apps that the account may sign in to.", takes: .paging,
            answers: .page.adding(["apps": .list(of: .object(["name": .text(), "url": .text().orNull]))])),
        "adminListApps": .init("Lists every app.", takes: .paging, answers: .page.adding(["apps": .list(of: .app)])),
        "adminReadApp": .init(
            "Reads an app, with its addresses and, for an administrator, the latest mistakes in its set-up.",
            takes: .appReference, answers: .appDetail.adding(["failures": .list(of: .appFailure)])),
        "adminAddApp": .init(
            "Registers an app.",
            takes: .appDescription.adding(["name": .text(), "clientId": .text("Random by default.").optional]),
            answers: .appWithSecret),
        "adminUpdateApp": .init(
            "Changes an app. An absent value stays, and an empty one is cleared.",
            takes: .appDescription.adding(["name": .text().optional, "clientId": .text()]), answers: .appDetail),
        "adminRemoveApp": .init("Removes an app.", takes: .appReference),
        "adminNewAppSecret": .init("Replaces an app's secret at once.", takes: .appReference, answers: .appWithSecret),
    ]
}

extension Shape {
    fileprivate static let appReference: Shape = object(["clientId": .text("A name works too.")])
    fileprivate static let appDescription: Shape = object([
        "groups": .list(of: .text()).optional, "gate": .text().optional, "public": .boolean().optional,
        "redirectUris": .list(of: .text()).optional, "logoutUris": .list(of: .text()).optional,
        "backchannelLogoutUri": .text().optional, "allowPlainHttp": .boolean().optional, "url": .text().optional,
        "site": .list(of: .text()).optional, "rpId": .text().optional, "tokens": .boolean().optional,
        "device": .boolean().optional,
        "claims": .list(of: .text("As `GROUP:NAME=JSON`.")).optional,
    ])
    fileprivate static let appDetail: Shape = appMembers.adding([
        "issuer": .text().orNull, "discovery": .text().orNull, "forwardAuth": .text().orNull,
        "admitsStrangers": .boolean("Whether it admits everyone while sign-up is open."),
    ])
    fileprivate static let appWithSecret: Shape = appDetail.adding([
        "clientSecret": .text("It is shown only here.").orNull
    ])
    fileprivate static let appFailure: Shape = object([
        "at": .time(), "code": .text(), "detail": .text(), "expected": .text().orNull, "received": .text().orNull,
    ])
    fileprivate static let app: Shape = appMembers.named("App")
    private static let appMembers: Shape = object([
        "clientId": .text(), "name": .text(), "public": .boolean("Whether it has no secret."),
        "groups": .list(of: .text()), "redirectUris": .list(of: .text()), "logoutUris": .list(of: .text()),
        "gate": .text().orNull, "url": .text().orNull, "backchannelLogoutUri": .text().orNull,
        "claims": .list(of: .text("As `GROUP:NAME=JSON`.")), "createdAt": .time(),
        "site": .list(of: .text(), "The origins of a site with its own users."), "rpId": .text().orNull,
        "tokens": .boolean("Whether it takes personal tokens."), "device": .boolean("As in `readApp`."),
    ])
}
