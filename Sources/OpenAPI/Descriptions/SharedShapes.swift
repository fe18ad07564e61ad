import Accounts

/// The shapes that several operations share.
extension Shape {
    static let error: Shape = object([
        "error": text("A sentence that names the cause."),
        "code": text("A stable name for the cause, such as `not_signed_in`."),
    ]).named("Error")

    static let userID: Shape = text("Latchkey's id of the account. With open sign-up, a visitor can choose it.")
    static let externalID: Shape = text(
        "The backend's own id of a managed account, in 1 to 255 bytes.", length: 1...255)
    static let credentialID: Shape = text("A passkey's credential id.")
    static let username: Shape = text("The name to sign in with.", length: 0...Limits.usernameLength)
    static let displayName: Shape = text("The name that people see.", length: 0...Limits.profileTextLength)
    static let groups: Shape = list(of: text("A group's name.", length: 1...Limits.groupNameLength))
    static let context: Shape = text(
        "What a ticket is for, in 1 to 1,024 bytes. The backend makes it up.", length: 1...Limits.ticketContextBytes)

    static let profile: Shape = object([
        "userId": userID, "username": text("Empty for none."), "displayName": text(), "credo": text(),
        "email": text("Empty for none."), "externalId": text("Only on a managed account.").optional,
    ]).named("Profile")

    static let passkey: Shape = object([
        "id": credentialID, "name": text(), "createdAt": time(), "lastUsedAt": time().orNull,
        "backedUp": boolean("Whether it is synced to other devices."),
        "provider": text("The password manager or key that holds it, if known.").orNull,
        "transports": list(of: text()), "current": boolean("Whether it started the session that asks."),
    ]).named("Passkey")

    static let session: Shape = object([
        "onlyApp": .text("The name of the one app that it opens, if it was approved on another device.").orNull,
        "id": text("Its public identifier, which cannot authenticate a request."),
        "current": boolean("Whether it is the session that asks."), "createdAt": time(), "lastSeenAt": time(),
        "address": text("The IP address that started it."), "userAgent": text(),
    ]).named("Session")

    static let link: Shape = object([
        "url": text("Whoever opens it can add a passkey to the account, once."), "expiresAt": time(),
    ]).named("Link")
}
