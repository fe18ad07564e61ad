import Harness
import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

/// One of each thing that the release stores, made through the released pool and commands.
struct ReleasedData {
    struct Person {
        let name: String
        let id: String
        let app: App
        let passkey: Passkey
    }

    /// One for each kind of session, each with another kind of key. The first is in the group `staff`.
    let people: [Person]
    let disabled: Passkey
    let deletedID: String
    let endedSession: String
    let recoveryCodes: [String]
    let links: [String]
    let invitation: String

    init(on site: ReleasedSite) throws {
        let stack = site.stack
        let kinds: [(String, App.Style, COSEAlgorithm)] = [
            ("ada", .browser, .es256), ("Zoë 🔑", .native, .edDSA), ("O’Neill", .token, .rs256),
        ]
        people = try kinds.map { name, style, algorithm in
            let app = App(stack, style)
            let passkey = try app.signUp(name) { $0.key = PrivateKey(algorithm) }
            try app.succeed("updateUser", ["displayName": "Dr " + name, "credo": "It keeps."])
            return Person(name: name, id: try #require(try app.userID()), app: app, passkey: passkey)
        }
        try site.run("users", "group", "ada", "add", "staff").checked()

        let ada = people[0].app
        recoveryCodes = try #require(try ada.succeed("createRecoveryCodes")["codes"]?.array).compactMap(\.string)
        let ownLink = try #require(try ada.succeed("createLink")["url"]?.string?.split(separator: "#grant=").last)
        links = [String(ownLink), try site.run("link", "ada").printedGrant()]
        invitation = try site.run("invite", "--username", "guest", "--group", "staff").printedGrant()

        disabled = try App(stack).signUp("disabled")
        try site.run("users", "disable", "disabled").checked()
        let leaver = App(stack, .token)
        try leaver.signUp("leaver")
        deletedID = try #require(try leaver.userID())
        try leaver.succeed("deleteUser")
        let signedOut = App(stack, .token)
        try signedOut.signIn(with: people[1].passkey)
        endedSession = try #require(signedOut.token)
        try signedOut.succeed("logout")
    }
}

/// What only the last release can store: keys, a managed account, an email, and an OpenID app with its tokens.
struct LastReleaseData {
    let administrator: App
    let backend: App
    let managed: Passkey
    let app: OpenIDApp
    let tokens: OpenIDApp.Tokens
    let signingKeys: [JSON]

    init(on site: ReleasedSite, ada: ReleasedData.Person) throws {
        (administrator, backend) = (App(site.stack, .token), App(site.stack, .token))
        administrator.token = try site.run("keys", "add", "script", "--role", "admin").checked().trimmed
        backend.token = try site.run("keys", "add", "shop", "--role", "backend").checked().trimmed
        let grant = try backend.succeed("enroll", ["externalId": "17", "username": "customer"])["grant"]
        managed = try App(site.stack, .token).register("addPasskey", ["grant": grant])
        try administrator.succeed("adminUpdateUser", ["userId": ada.id, "email": "ada@example.test"])

        app = try OpenIDApp(on: site.stack, registeredBy: site.release.program, group: "staff")
        tokens = try app.signIn(ada.app.http, ["scope": "openid email"])
        signingKeys = try app.keys()
    }
}
