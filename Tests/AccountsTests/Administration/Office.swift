import Accounts
import Administration
import Foundation
import HTTP
import InProcess
import LatchkeyServer
import LatchkeyWire
import MariaDB
import Settings
import SoftwareAuthenticator
import Testing

/// What a request shows to say who is asking.
struct Credentials {
    var token: String?
    var cookies: String?
    var isFromPage = false
    /// The page's origin, if it is not the first.
    var origin: String?
}

struct Person {
    let id: String
    let passkey: SoftwareAuthenticator.Passkey
    let session: Credentials
}

/// An in-process server whose groups `admin` and `helpdesk` may administer, with an `admin` key.
final class Office {
    let server: InProcessServer
    let database: Database
    let commandLine: Administrator
    private(set) var root = Credentials()

    init(_ overrides: [Key: String] = [:]) throws {
        server = try InProcessServer([.adminGroup: "admin", .helpdeskGroup: "helpdesk"].merging(overrides) { $1 })
        commandLine = try Administrator(.commandLine, doing: try server.settings.commandWork())
        database = commandLine.database
        root = try key("root", .admin)
    }

    func key(_ name: String, _ role: Role) throws -> Credentials {
        Credentials(token: try commandLine.keys.add(named: name, role: role, groups: []).text)
    }

    func call(_ operation: String, _ body: JSON = [:], as caller: Credentials = Credentials()) -> Response {
        let parameters = [
            "HTTP_COOKIE": caller.cookies,
            "HTTP_ORIGIN": caller.isFromPage ? caller.origin ?? server.settings.webOrigins[0] : nil,
            "REMOTE_ADDR": "192.0.2.1",
        ]
        return server.call(
            operation, body, token: caller.token, parameters: parameters.compactMapValues(\.self).map { ($0, $1) })
    }

    /// An operation that must succeed, by default with the `admin` key.
    @discardableResult
    func succeed(
        _ operation: String, _ body: JSON = [:], as caller: Credentials? = nil,
        sourceLocation: SourceLocation = #_sourceLocation
    ) throws -> JSON {
        let answer = call(operation, body, as: caller ?? root)
        try #require(answer.status == 200, "\(operation): \(answer.json.text)", sourceLocation: sourceLocation)
        return answer.json
    }

    /// Both steps of a registration, with `between` run in the middle. It gives the first refusal, or the finish.
    @discardableResult
    func register(
        _ operation: String, _ arguments: JSON = [:], finishingWith extra: JSON = [:],
        as caller: Credentials = Credentials(), at origin: String? = nil, between: () throws -> Void = {}
    ) throws -> (answer: Response, passkey: SoftwareAuthenticator.Passkey) {
        var passkey = SoftwareAuthenticator.Passkey(
            rpID: server.settings.rpID, origin: origin ?? server.settings.webOrigins[0])
        var arguments = arguments
        arguments["session"] = .string("token")
        let begun = call(operation, arguments, as: caller)
        guard let challenge = begun.challenge else { return (begun, passkey) }
        passkey.userHandle = begun.json["publicKey"]?["user"]?["id"]?.string.flatMap(Base64.decode)
        try between()
        let credential = passkey.registration(challenge: challenge).signed().json
        return (call(operation, .object((credential.members ?? []) + (extra.members ?? [])), as: caller), passkey)
    }

    /// Someone who joined by an invitation from `inviter`.
    func person(_ username: String? = nil, in groups: [String] = [], invitedBy inviter: Credentials? = nil) throws
        -> Person
    {
        let invitation = try succeed("adminInvite", ["username": username, "groups": groups], as: inviter)
        let (answer, passkey) = try register("createUser", ["grant": invitation.grant])
        return Person(
            id: try #require(answer.json["userId"]?.string), passkey: passkey,
            session: Credentials(token: answer.json["bearerToken"]?.string))
    }

    func managed(_ externalID: String = UUID().uuidString, in groups: [String] = []) throws -> Person {
        let person = try person(in: groups)
        try database.execute("UPDATE user SET account_external_id = \(externalID) WHERE id = \(person.id)")
        return person
    }

    /// Signs in as a page does, and gives both the cookie and the token.
    func signInFromPage(_ person: Person, at origin: String? = nil) throws -> Credentials {
        let origin = origin ?? server.settings.webOrigins[0]
        var page = Credentials(isFromPage: true, origin: origin)
        let begun = call("login", as: page)
        page.cookies = begun.cookies
        let answer = call("login", try assertion(by: person, answering: begun) { $0.origin = origin }, as: page)
        page.token = try #require(answer.json["bearerToken"]?.string, "\(answer.verdict)")
        page.cookies = answer.cookies
        return page
    }

    /// Both steps of `login` for a token session, or of `confirm`, with the client data that `edit` leaves.
    func check(
        _ operation: String, by person: Person, as caller: Credentials = Credentials(),
        signing edit: (inout ClientDataDraft) -> Void
    ) throws -> Response {
        let begun = call(operation, ["session": "token"], as: caller)
        return call(operation, try assertion(by: person, answering: begun, signing: edit), as: caller)
    }

    private func assertion(by person: Person, answering begun: Response, signing edit: (inout ClientDataDraft) -> Void)
        throws -> JSON
    {
        person.passkey.assertion(challenge: try #require(begun.challenge)).signed { edit(&$0.client) }.json
    }

    func works(_ grant: JSON) -> Bool { call("readGrant", ["grant": grant.grant]).status == 200 }

    /// The newest events, as `action by actor`, oldest first.
    func history(_ filter: JSON, as caller: Credentials? = nil) throws -> [String] {
        var filter = filter
        filter["order"] = .string("newest")
        return try succeed("adminListEvents", filter, as: caller).items("events").reversed().map {
            "\($0["action"]?.string ?? "") by \($0["actor"]?.string ?? "nobody")"
        }
    }
}

extension Credentials {
    var cookieAlone: Credentials { Credentials(cookies: cookies, isFromPage: true, origin: origin) }
}

extension Response {
    /// The token session that this answer started.
    var session: Credentials { Credentials(token: json["bearerToken"]?.string) }

    fileprivate var challenge: [UInt8]? { json["publicKey"]?["challenge"]?.string.flatMap(Base64.decode) }

    fileprivate var cookies: String {
        headers.filter { $0.name == "Set-Cookie" }.map { $0.value.prefix { $0 != ";" } }.joined(separator: "; ")
    }
}

extension JSON {
    /// The secret in the answer's `url`.
    var grant: String? { self["url"]?.string?.components(separatedBy: "#grant=").last }

    /// The origin of the answer's `url`.
    var origin: String? { self["url"]?.string?.components(separatedBy: "/").prefix(3).joined(separator: "/") }

    func items(_ name: String) -> [JSON] { self[name]?.array ?? [] }
}
