import Harness
import LatchkeyWire
import SoftwareAuthenticator
import Testing

@Suite(.enabled(if: PastRelease.areBuilt, "scripts/test releases runs these"))
struct RestoreFromReleaseTests {
    @Test(arguments: PastRelease.allCases)
    func restoresTheDumpThatItsManualAdvised(release: PastRelease) throws {
        let released = try ReleasedSite(release)
        let (site, ada) = (released.stack, App(released.stack))
        let (passkey, bob) = (try ada.signUp("Zoë 🙂"), try App(site).signUp("bob"))
        let file = site.folder.path + "/dump.sql"
        try Programs.run([
            "mariadb-dump", "--no-defaults", "--socket=\(site.database.server.socket)", "--result-file=\(file)",
            "--single-transaction", "--hex-blob", "--databases", site.database.name,
        ]).checked()
        try released.upgrade()
        try site.startPool()
        try site.latchkey("users", "disable", "bob").checked()

        #expect(try site.restore(file)["accountsDisabled"] == ["bob"].json)
        #expect(try ada.userID() == nil && App(site).signIn(with: bob).status != 200)
        #expect(try ada.signIn(with: passkey, username: "Zoë 🙂").status == 200)
    }
}
