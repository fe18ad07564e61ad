import Accounts
import Endpoints
import HTTP
import Harness
import InProcess
import LatchkeyServer
import LatchkeyWire
import MariaDB
import Pages
import Settings
import SoftwareAuthenticator
import Testing

/// Tries every operation of the endpoint table as every actor, and each that names an account on every kind of account.
@Suite struct AccessTableTests {
    enum Actor: CaseIterable {
        case nobody, wrongKey, administratorsCookieWithNoOrigin, adminKeyInPage
        case person, managedInAdminGroup, helpdesk, administrator, readerKey, backendKey, adminKey
    }

    enum Target: CaseIterable {
        case ordinary, helpdesk, administrator, managed
    }

    /// One way to call an operation, and the accounts that each actor reaches with it.
    struct Call {
        let arguments: JSON
        let reach: [Actor: [Target]]

        init(_ arguments: JSON, _ reach: [Actor: [Target]]) {
            self.arguments = arguments
            self.reach = reach
        }
    }

    enum Stated {
        /// Credentials make no difference.
        case anyone
        /// Any session, and no key.
        case session
        /// These actors, on no account in particular.
        case only([Actor])
        case onAccounts([Call])

        static func reaching(_ reach: [Actor: [Target]]) -> Stated { .onAccounts([Call([:], reach)]) }
    }

    static let administrators: [Actor: [Target]] = [.administrator: Target.allCases, .adminKey: Target.allCases]
    static let withBackend = administrators.merging([.backendKey: [.managed]]) { $1 }
    static let withHelpdesk = administrators.merging([.helpdesk: [.ordinary, .managed]]) { $1 }
    static let withBoth = withBackend.merging(withHelpdesk) { $1 }
    static let readers = withBackend.merging([.helpdesk: Target.allCases, .readerKey: Target.allCases]) { $1 }
    static let listers: [Actor] = [.administrator, .adminKey, .helpdesk, .readerKey]

    static let stated: [String: Stated] = [
        "createUser": .anyone, "login": .anyone, "readGrant": .anyone, "checkReturn": .anyone, "health": .anyone,
        "ready": .anyone, "metrics": .anyone, "readApp": .anyone,

        "confirm": .session, "readUser": .session, "updateUser": .session, "deleteUser": .session,
        "addPasskey": .session, "listPasskeys": .session, "renamePasskey": .session, "deletePasskey": .session,
        "logout": .session, "listSessions": .session, "listActivity": .session, "revokeSession": .session,
        "createRecoveryCodes": .session,
        "createLink": .session, "verify": .session, "listApps": .session,

        "createToken": .session, "listTokens": .session, "revokeToken": .session, "drawQRCode": .session,
        "adminListTokens": .reaching(readers),
        "adminRevokeToken": .only([.administrator, .adminKey, .helpdesk, .backendKey]),
        "beginDeviceSignIn": .anyone, "pollDeviceSignIn": .anyone,
        "readDeviceRequest": .session, "approveDevice": .session, "denyDevice": .session,

        "enroll": .only([.backendKey]), "redeem": .only([.backendKey]),

        "adminReadRole": .only(listers + [.backendKey]), "adminListUsers": .only(listers),
        "adminListGroups": .only(listers), "adminListInvitations": .only(listers), "adminCountEvents": .only(listers),
        "adminListApps": .only(listers), "adminReadApp": .only(listers), "adminListAccess": .only(listers),
        "adminAddApp": .only([.administrator, .adminKey]), "adminUpdateApp": .only([.administrator, .adminKey]),
        "adminRemoveApp": .only([.administrator, .adminKey]), "adminNewAppSecret": .only([.administrator, .adminKey]),
        "adminInviteFromFile": .only([.administrator, .adminKey, .helpdesk]),
        "adminUpdateInvitation": .only([.administrator, .adminKey, .helpdesk]),
        "adminReleaseUsername": .only([.administrator, .adminKey]),
        "adminInvite": .only([.administrator, .adminKey, .helpdesk]),
        "adminRevokeInvitation": .only([.administrator, .adminKey, .helpdesk]),

        "adminReadUser": .reaching(readers), "adminListEvents": .reaching(readers),
        "adminDeleteUser": .reaching(withBackend), "adminLogout": .reaching(withBoth),
        "adminRenamePasskey": .onAccounts([Call(["name": "New"], withBackend)]),
        "adminDeletePasskey": .reaching(withBoth), "adminCreateLink": .reaching(withHelpdesk),
        "adminUpdateUser": .onAccounts([
            Call(["disabled": true], withBoth), Call(["disabled": false], withBackend),
            Call(["username": ""], withBackend),
            Call(["displayName": "New"], withBackend), Call(["email": ""], withBackend),
            Call(["disabled": true, "groups": ["admin"], "keepPasskeys": true], administrators),
            Call(["cleanStart": true], administrators), Call(["addGroups": ["sales"]], administrators),
        ]),
    ]

    let secrets: TemporaryFolder
    let office: Office
    var keys: [Actor: Credentials] = [:]

    init() throws {
        // The OpenID provider adds operations to the table.
        secrets = try TemporaryFolder()
        office = try Office(Stack.providerSettings(in: secrets))
        keys = [
            .nobody: Credentials(), .wrongKey: Credentials(token: "lk_wrong"), .adminKey: office.root,
            .adminKeyInPage: Credentials(token: office.root.token, isFromPage: true),
            .readerKey: try office.key("reader", .reader), .backendKey: try office.key("backend", .backend),
        ]
    }

    @Test func everyOperationAdmitsExactlyWhomTheTableStates() throws {
        let settings = office.server.settings
        let operations = Endpoint.all(for: settings, pages: Pages(settings)).compactMap { endpoint -> String? in
            if case .operation(let name, _) = endpoint.address { name } else { nil }
        }
        #expect(Set(operations).symmetricDifference(Self.stated.keys) == [], "State who may call each operation.")

        for actor in Actor.allCases {
            var caller = try credentials(of: actor)
            var targets: [Target: Person] = [:]
            for operation in operations {
                let comment: Comment = "\(operation) as \(actor)"
                switch Self.stated[operation] {
                case nil: break
                case .anyone:
                    #expect(office.call(operation, as: caller).verdict == office.call(operation).verdict, comment)
                case .session:
                    let lacksSession =
                        keys[actor] != nil || (actor == .administratorsCookieWithNoOrigin && operation != "verify")
                    #expect((office.call(operation, as: caller).status == 401) == lacksSession, comment)
                    if ["logout", "deleteUser"].contains(operation) { caller = try credentials(of: actor) }
                case .only(let allowed):
                    let status = office.call(operation, as: caller).status
                    #expect(
                        allowed.contains(actor) ? [200, 400].contains(status) : status == refusal(of: actor), comment)
                case .onAccounts(let calls):
                    for call in calls {
                        let (arguments, reach) = (call.arguments, call.reach)
                        for target in Target.allCases {
                            let person = try targets[target] ?? account(target)
                            let isAllowed = reach[actor]?.contains(target) ?? false
                            try check(
                                operation, arguments, as: caller, on: person,
                                expecting: isAllowed ? 200 : refusal(of: actor),
                                "\(operation) \(arguments.text) as \(actor) on \(target)")
                            targets[target] = isAllowed ? nil : person
                        }
                    }
                }
            }
        }
    }

    private func check(
        _ operation: String, _ arguments: JSON, as caller: Credentials, on person: Person, expecting status: Int,
        _ comment: Comment
    ) throws {
        var body = arguments
        body["userId"] = person.id.json
        if ["adminDeletePasskey", "adminRenamePasskey"].contains(operation) {
            body["id"] = person.passkey.base64URLID.json
        }
        let before = try state(of: person)
        #expect(office.call(operation, body, as: caller).status == status, comment)
        if status != 200 { #expect(try state(of: person) == before, comment) }
    }

    private func state(of person: Person) throws -> [Value] {
        try office.database.rows(
            """
            SELECT a.*, (SELECT COUNT(*) FROM usergrant g WHERE g.user_id = a.user_id)
            FROM admin_accounts a WHERE a.user_id = \(person.id)
            """
        ).flatMap(\.values)
    }

    private func refusal(of actor: Actor) -> Int {
        [.nobody, .wrongKey, .administratorsCookieWithNoOrigin].contains(actor) ? 401 : 403
    }

    private func credentials(of actor: Actor) throws -> Credentials {
        switch actor {
        case .person: try account(.ordinary).session
        case .helpdesk: try account(.helpdesk).session
        case .administrator: try office.signInFromPage(account(.administrator)).cookieAlone
        case .administratorsCookieWithNoOrigin: Credentials(cookies: try credentials(of: .administrator).cookies)
        case .managedInAdminGroup: try office.managed(in: ["admin"]).session
        default: try #require(keys[actor])
        }
    }

    private func account(_ target: Target) throws -> Person {
        switch target {
        case .ordinary: try office.person(in: ["staff"])
        case .helpdesk: try office.person(in: ["helpdesk"])
        case .administrator: try office.person(in: ["admin"])
        case .managed: try office.managed()
        }
    }
}
