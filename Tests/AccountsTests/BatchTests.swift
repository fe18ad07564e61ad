import Endpoints
import Foundation
import HTTP
import Harness
import InProcess
import LatchkeyWire
import PasskeyVerifier
import Settings
import SoftwareAuthenticator
import Testing

/// One request of a batch must neither fail nor admit another.
struct BatchTests {
    private let server: InProcessServer

    init() throws { server = try InProcessServer() }

    private func signIn(with passkey: Passkey, as username: String = "") throws -> Request {
        let challenge = try server.challenge(for: "login", username: username)
        return server.request("login", passkey.assertion(challenge: challenge).signed().json)
    }

    private func signUp(as username: String) throws -> Request {
        let passkey = Passkey(rpID: server.settings.rpID, origin: server.settings.webOrigins[0], userHandle: nil)
        let challenge = try server.challenge(for: "createUser", username: username)
        return server.request("createUser", passkey.registration(challenge: challenge).signed().json)
    }

    private func username(signedInBy response: Response?) -> String? {
        server.call("readUser", token: response?.json["bearerToken"]?.string).json["username"]?.string
    }

    private func count(_ rows: String) throws -> String {
        try server.database.sql("SELECT COUNT(*) FROM \(rows)")[0][0]
    }

    @Test func eachSignInGetsItsOwnAccountAndEvent() throws {
        let names = ["ada", "bo", "cy", "di"]
        let requests = try names.enumerated().map { index, name in
            try signIn(with: server.signUp(name).passkey, as: index < 2 ? name : "")
        }
        #expect(server.answer(together: requests).map(username) == names)
        #expect(try count("event WHERE action = 'sign_in' AND refusal IS NULL") == "4")
        #expect(requests.map { server.answer($0).status } == [401, 401, 401, 401])
    }

    @Test func aRefusedSignInLeavesTheBatchWithNothingDone() throws {
        let (ada, bo) = (try server.signUp("ada").passkey, try server.signUp("bo").passkey)
        let requests = [try signIn(with: ada), try signIn(with: bo, as: "ada"), try signIn(with: bo)]
        let answers = server.answer(together: requests)
        #expect(answers.map { $0?.status } == [200, nil, 200])
        #expect([answers[0], answers[2]].map(username) == ["ada", "bo"])
        #expect(try count("event WHERE refusal IS NOT NULL") == "0")

        #expect(server.answer(requests[1]).verdict == "401 wrong_account")
        #expect(try count("event WHERE refusal IS NOT NULL") == "1")
    }

    @Test(arguments: ["", "ada"])
    func aChallengeSentTwiceInOneBatchWorksOnce(username: String) throws {
        let (ada, bo) = (try server.signUp("ada").passkey, try server.signUp("bo").passkey)
        let twice = try signIn(with: ada, as: username)
        let requests = [twice, try signIn(with: bo), twice]
        #expect(server.answer(together: requests).map { $0?.status } == [nil, nil, nil])
        #expect(try count("usersession") == "2")
        #expect(requests.map { server.answer($0).status } == [200, 200, 401])
    }

    @Test func aChallengeThatARestoreSpentIsRefusedAmongLaterOnes() throws {
        let (ada, bo) = (try server.signUp("ada").passkey, try server.signUp("bo").passkey)
        let before = try signIn(with: ada)
        let restoredAt = Int(Date().timeIntervalSince1970) + 30
        try server.database.sql(
            """
            INSERT INTO serverkey (name, secret)
            VALUES ('spent-until', LPAD(\((restoredAt + server.settings.challengeSeconds) * 1000), 32, '0'))
            """)
        server.advance(by: 60)
        let requests = [try signIn(with: bo), before, try signIn(with: ada)]
        #expect(server.answer(together: requests).map { $0?.status } == [nil, nil, nil])
        #expect(requests.map { server.answer($0).status } == [200, 401, 200])
    }

    @Test func eachSignUpGetsItsOwnPasskeyAndSession() throws {
        let names = ["ada", "bo", "cy"]
        #expect(server.answer(together: try names.map(signUp)).map(username) == names)
        for table in ["usersession", "event"] {
            #expect(
                try count("\(table) t JOIN usercredential c ON c.id = t.passkey_id AND c.user_id = t.user_id") == "3")
        }
        #expect(try count("userchallenge") == "0")
    }

    @Test func twoSignUpsForOneNameMakeOneAccount() throws {
        let requests = try ["ada", "bo", "ada"].map(signUp)
        #expect(server.answer(together: requests).map { $0?.status } == [nil, nil, nil])
        #expect(try count("user") == "0")
        #expect(requests.map { server.answer($0).verdict } == ["200", "200", "409 username_taken"])
    }

    @Test func aTakenNameInAFirstStepSparesTheOtherKindOfWrite() throws {
        _ = try server.signUp("ada")
        let answers = server.answer(together: [server.request("createUser", ["username": "ada"]), try signUp(as: "bo")])
        #expect(answers.map { $0?.status } == [nil, 200])
    }

    @Test func aWriteThatCannotBeSharedIsNotMadeInABatch() throws {
        let token = try server.signUp("ada").token
        let requests = [server.request("login", ["username": "ada"]), server.request("logout", token: token)]
        #expect(server.answer(together: requests).map { $0?.status } == [nil, nil])
        #expect(try count("userauthchallenge") == "0")
        #expect(try count("usersession") == "1")
    }

    @Test func aSignInThatStraysIntoALaneForReadingIsNotCommittedThere() throws {
        let request = try signIn(with: server.signUp().passkey)
        #expect(server.answer(together: [request], in: .challenges).map { $0?.status } == [nil])
        #expect(server.answer(request).status == 200)
    }

    @Test func aSignUpWithAnRSAKeyIsCheckedAlone() throws {
        let passkey = Passkey(
            rpID: server.settings.rpID, origin: server.settings.webOrigins[0], key: PrivateKey(.rs256))
        let body = passkey.registration(challenge: try server.challenge(for: "createUser")).signed().json
        let request = server.request("createUser", body)
        #expect(server.answer(together: [request, try signUp(as: "bo")]).map { $0?.status } == [nil, 200])
        #expect(server.answer(request).status == 200)
    }

    @Test func eachReadIsJudgedByItsOwnSecret() throws {
        let (ada, bo, cy) = (
            try server.signUp("ada").token, try server.signUp("bo").token, try server.signUp("cy").token
        )
        #expect(server.call("logout", token: cy).status == 200)
        // A token begins with its session's id, so this one shares a row with the first.
        let guessed = String(ada.prefix(32) + bo.dropFirst(32))
        let answers = server.answer(together: [ada, guessed, bo, cy].map { server.request("readUser", token: $0) })
        #expect(answers.map { $0?.status } == [200, 401, 200, 401])
        #expect(answers.map { $0?.json["username"]?.string } == ["ada", nil, "bo", nil])
    }

    @Test func requestsAreSortedIntoLanes() throws {
        let passkey = try server.signUp().passkey
        var large = try JSON(parsing: signIn(with: passkey).body ?? [])
        large["padding"] = String(repeating: "x", count: 20_000).json
        let cases: [(Request, Lane?)] = [
            (server.request("read"), .sessions), (server.request("verify&group=staff"), .sessions),
            (server.request("readGrant"), nil), (server.request("login"), .challenges),
            (server.request("login&username=ada"), nil), (try signIn(with: passkey), .signIns),
            (server.request("login", large), nil), (server.request("createUser"), .signUpBegins),
            (try signUp(as: "bo"), .signUps),
        ]
        #expect(cases.map { server.lane(for: $0.0) } == cases.map(\.1))
    }

    @Test func onlyOtherReadsAndWritesQueueForAThread() {
        let cases: [(String, DatabaseUse)] = [
            ("verify&group=staff", .none), ("read", .none), ("noSuchOperation", .none),
            ("readGrant", .reading), ("logout", .writing),
        ]
        #expect(cases.map { server.databaseUse(of: server.request($0.0)) } == cases.map(\.1))
    }
}
