import Accounts
import Endpoints
import HTTP
import Harness
import InProcess
import LatchkeyServer
import LatchkeyWire
import Pages
import Testing

@Suite struct UnknownArgumentTests {
    private static let lenient: Set = ["createUser", "login", "readUser", "updateUser", "deleteUser", "logout"]

    let office: Office

    init() throws { office = try Office() }

    /// It goes by the endpoint table, so a new operation is covered.
    @Test(arguments: [JSON.string("x"), .null]) func everyOperationNamesAMemberThatItDoesNotKnow(value: JSON) throws {
        let settings = office.server.settings
        let (backend, person) = (try office.key("shop", .backend), try office.person("ada"))
        let before = try office.server.database.sql("SELECT * FROM event")
        var tried = 0
        for endpoint in Endpoint.all(for: settings, pages: Pages(settings)) {
            guard case .operation(let name, _) = endpoint.address, !Self.lenient.contains(name),
                endpoint.accessRule != .privateListener
            else { continue }
            let keys: [AccessRule: Credentials] = [.administrator: office.root, .backendKey: backend]
            let caller = keys[endpoint.accessRule] ?? person.session
            let answer = office.call(name, ["gruop": value], as: caller)
            #expect(answer.verdict == "400 invalid_argument", "\(name)")
            #expect(answer.json["error"]?.string?.contains("gruop") == true, "\(name)")
            tried += 1
        }
        #expect(tried > 25)
        #expect(try office.server.database.sql("SELECT * FROM event") == before)
    }

    @Test func aSlipChangesNothing() throws {
        let ada = try office.person("ada")
        let slips: [(String, JSON)] = [
            ("adminUpdateUser", ["userId": ada.id, "displayName": "Changed", "enabled": false]),
            ("adminUpdateUser", ["userId": ada.id, "banned": true]),
            ("adminCreateLink", ["userId": ada.id, "expires_in": 60]),
        ]
        for (operation, arguments) in slips {
            #expect(office.call(operation, arguments, as: office.root).verdict == "400 invalid_argument")
        }
        #expect(try office.succeed("adminReadUser", ["userId": ada.id])["displayName"]?.string != "Changed")
        #expect(try office.server.database.sql("SELECT id FROM usergrant WHERE kind = 'link'").isEmpty)
        for empty in [["maxAge": ""], ["maxAge": JSON.null]] as [JSON] {
            #expect(office.call("verify", empty, as: ada.session).verdict == "400 invalid_argument", "\(empty.text)")
        }
    }

    @Test func theDemoAppsOperationsIgnoreWhatTheyDoNotKnow() throws {
        for name in Self.lenient {
            #expect(office.call(name, ["gruop": "x"], as: try office.person().session).verdict == "200", "\(name)")
        }
    }
}
