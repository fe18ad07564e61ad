extension OperationDescription {
    static let personalTokens: [String: OperationDescription] = [
        "createToken": .init(
            "Makes a personal token, which opens one gated app. The session must be fresh.",
            takes: .object([
                "clientId": .text(), "name": .text(length: 1...100),
                "expiresIn": .integer("Seconds. The default is 90 days.", in: 1...365 * 86_400).optional,
            ]), answers: .object(["id": .text(), "token": .text("It is shown only here."), "expiresAt": .time()])),
        "listTokens": .init(
            "Lists the account's tokens, and the apps for which it may make one.", takes: .paging,
            answers: .tokenPage.adding([
                "apps": .list(of: .object(["clientId": .text(), "name": .text(), "url": .text()]))
            ])),
        "revokeToken": .init("Ends one of the account's tokens.", takes: .object(["id": .text()])),
        "adminListTokens": .init(
            "Lists the tokens of one account, or of all.",
            takes: .paging.adding(["userId": .userID.optional, "externalId": .externalID.optional]), answers: .tokenPage
        ),
        "adminRevokeToken": .init("Ends anyone's token.", takes: .object(["id": .text()])),
    ]

    static let otherDevice: [String: OperationDescription] = [
        "beginDeviceSignIn": .init(
            "Gives this browser a code to show, and a cookie with which it enters the app once the code is approved.",
            takes: .object(["clientId": .text()]),
            answers: .object([
                "code": .text(), "appName": .text(), "url": .text("The approval page."), "qrCode": .qrCode,
                "expiresAt": .time(),
            ])),
        "pollDeviceSignIn": .init(
            "Tells the browser that began what has become of its code.", takes: .userCode,
            answers: .object(["state": .choice("pending", "approved", "denied", "expired")])),
        "readDeviceRequest": .init(
            "Tells which app a code would open, and what is asking.", takes: .userCode,
            answers: .userCode.adding([
                "appName": .text(), "appUrl": .text().orNull, "browser": .boolean("False for the device grant."),
                "userAgent": .text(), "address": .text(), "sameAddress": .boolean("Whether that is the caller's too."),
                "createdAt": .time(),
            ])),
        "approveDevice": .init("Lets the device in. It needs a passkey check made after the code.", takes: .userCode),
        "denyDevice": .init("Turns the device away.", takes: .userCode),
        "drawQRCode": .init(
            "Lays out the QR code of a link or an invitation.", takes: .object(["url": .text()]),
            answers: .object(["qrCode": .qrCode])),
    ]
}

extension Shape {
    private static let token: Shape = object([
        "id": .text(), "userId": .userID, "name": .text(), "clientId": .text(), "appName": .text(),
        "createdAt": .time(), "expiresAt": .time(), "lastUsedAt": .time().orNull,
    ]).named("PersonalToken")

    fileprivate static let tokenPage: Shape = page.adding(["tokens": .list(of: token)])
    fileprivate static let userCode: Shape = object(["code": .text("Eight letters, as in `BCDF-GHJK`.")])
    fileprivate static let qrCode: Shape = list(of: .text("A row of squares: 1 for a dark one, and 0 for a light one."))
}
