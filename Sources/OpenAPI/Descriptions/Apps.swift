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
    ]
}

extension Shape {
    fileprivate static let app: Shape = object([
        "clientId": .text(), "name": .text(), "public": .boolean("Whether it has no secret."),
        "groups": .list(of: .text()), "redirectUris": .list(of: .text()), "logoutUris": .list(of: .text()),
        "gate": .text().orNull, "url": .text().orNull, "backchannelLogoutUri": .text().orNull,
        "claims": .list(of: .text("As `GROUP:NAME=JSON`.")), "createdAt": .time(),
        "site": .list(of: .text(), "The origins of a site with its own users."), "rpId": .text().orNull,
        "tokens": .boolean("Whether it takes personal tokens."), "device": .boolean("As in `readApp`."),
    ]).named("App")
}
