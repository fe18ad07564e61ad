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
        let (stack, released) = (site.stack, ReleasedSite.released)
        let kinds: [(String, App.Style, COSEAlgorithm)] = [
            ("ada", .browser, .es256), ("Zoë 🔑", .native, .edDSA), ("O’Neill", .token, .rs256),
        ]
        people = try kinds.map { name, style, algorithm in
            let app = App(stack, style)
            let passkey = try app.signUp(name) { $0.key = PrivateKey(algorithm) }
            try app.succeed("updateUser", ["displayName": "Dr " + name, "credo": "It keeps."])
            return Person(name: name, id: try #require(try app.userID()), app: app, passkey: passkey)
        }
        try site.run(released, "users", "group", "ada", "add", "staff").checked()

        let ada = people[0].app
        recoveryCodes = try #require(try ada.succeed("createRecoveryCodes")["codes"]?.array).compactMap(\.string)
        let ownLink = try #require(try ada.succeed("createLink")["url"]?.string?.split(separator: "#grant=").last)
        links = [String(ownLink), try site.run(released, "link", "ada").printedGrant()]
        invitation = try site.run(released, "invite", "--username", "guest", "--group", "staff").printedGrant()

        disabled = try App(stack).signUp("disabled")
        try site.run(released, "users", "disable", "disabled").checked()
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
