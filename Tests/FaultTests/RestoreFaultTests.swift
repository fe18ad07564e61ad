import Glibc
import Harness
import Posix
import Settings
import SoftwareAuthenticator
import Testing

struct RestoreFaultTests {
    @Test func backsUpAndRestoresUnderLoad() throws {
        let site = try Stack()
        let file = site.folder.path + "/backup.sql"
        let (joined, isDone) = (Locked<[Passkey]>([]), Locked(false))
        let results = try simultaneously(5) { index -> [Passkey] in
            guard index == 0 else {
                while !isDone.withLock({ $0 }) {
                    // A sign-up that meets the restore is refused.
                    guard let passkey = try? App(site).signUp() else { continue }
                    joined.withLock { $0.append(passkey) }
                }
                return []
            }
            defer { isDone.withLock { $0 = true } }
            #expect(waitUntil(seconds: 60) { joined.withLock { $0.count } >= 40 })
            let before = joined.withLock { $0 }
            try site.latchkey("backup", file).checked()
            try site.latchkey("restore", file, "--yes").checked()
            return before
        }
        #expect(try results[0].allSatisfy { try App(site).signIn(with: $0).status == 200 })

        let new = try Stack([.origins: site.origin])
        try new.latchkey("restore", file, "--yes").checked()
        #expect(try results[0].allSatisfy { try App(new).signIn(with: $0).status == 200 })
        for stack in [site, new] {
            #expect(try stack.count("user WHERE id NOT IN (SELECT user_id FROM usercredential)") == 0)
            #expect(try stack.count("usercredential WHERE user_id NOT IN (SELECT id FROM user)") == 0)
        }
    }

    /// A tablespace that may not grow gives the error that a full disk does. It is given more room until the restore fits.
    @Test func losesNothingOnAFullDisk() throws {
        let server = try DatabaseServer(options: ["--innodb-file-per-table=0", "--innodb-autoextend-increment=1"])
        let site = try Stack(database: try server.makeDatabase())
        let app = App(site)
        let passkey = try app.signUp("ada")
        try site.sql(
            "INSERT INTO user (id, id_key, credo) SELECT MD5(seq), MD5(seq), REPEAT('x', 250) FROM seq_1_to_20000")
        let file = site.folder.path + "/backup.sql"
        try site.latchkey("backup", file).checked()
        let state = "CHECKSUM TABLE user, usercredential, usersession, event, retired"
        let before = try site.sql(state)

        var failures: [String] = []
        for _ in 0..<12 {
            server.stop()
            var tablespace = stat()
            stat(server.folder.path + "/mariadb/ibdata1", &tablespace)
            let limit = tablespace.st_size >> 20 + (failures.isEmpty ? 1 : 8)
            try server.folder.write(
                "mariadb.cnf", "[mariadbd]\ninnodb-data-file-path=ibdata1:12M:autoextend:max:\(limit)M\n")
            try server.start()
            let outcome = try site.latchkey("restore", file, "--yes")
            guard outcome.status != 0 else { break }
            failures.append(outcome.errors)
            #expect(try site.sql(state) == before, "\(outcome.errors)")
        }
        // MariaDB has two wordings for a tablespace that cannot grow.
        let namesCause = failures.allSatisfy { $0.contains("full") || $0.contains("Can't change size of file") }
        #expect(!failures.isEmpty && namesCause, "\(failures)")
        #expect(try site.count("user") == 20_001 && app.userID() == nil && app.signIn(with: passkey).status == 200)
    }
}
