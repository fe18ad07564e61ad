import Harness
import Settings
import Testing

/// The steps of the manual, on a second server.
@Test func restoresPasskeysButNoSessionFromADump() throws {
    let manual = try DocumentationPage("guides/back-up-and-restore.md").text
    let dumpOptions = "--single-transaction --hex-blob --databases"
    let cleanUp = "DELETE FROM usergrant; DELETE FROM usersession"
    try #require(manual.contains(dumpOptions) && manual.contains(cleanUp))

    let site = try Stack()
    let app = App(site)
    let passkey = try app.signUp("Zoë")
    let id = try #require(try app.userID())
    try app.succeed("createLink")
    let backup = try site.database.dump(dumpOptions.split(separator: " ").map(String.init))

    let server = try DatabaseServer()
    try server.sql(backup)
    try server.sql(cleanUp, database: site.database.name)
    try site.restartPool([.database: site.database.url.replacing(site.database.server.socket, with: server.socket)])
    #expect(try app.userID() == nil)
    try app.signIn(with: passkey, username: "Zoë")
    #expect(try app.userID() == id)
    server.kill()
}
