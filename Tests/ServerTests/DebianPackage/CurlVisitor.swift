import Foundation
import Harness
import LatchkeyWire
import SoftwareAuthenticator
import Testing

/// A browser for a site in another network namespace, played by curl and a software authenticator.
struct CurlVisitor {
    let origin: String
    /// Runs curl there with these arguments, and gives what it printed.
    let curl: ([String]) throws -> String
    private let jar: String

    /// `folder` is where that curl may keep cookies.
    init(origin: String, folder: String, curl: @escaping ([String]) throws -> String) {
        self.origin = origin
        self.curl = curl
        jar = "\(folder)/cookies-\(UUID())"
    }

    private func send(_ arguments: String...) throws -> String {
        try curl(["--silent", "--show-error", "--noproxy", "*", "--cookie", jar, "--cookie-jar", jar] + arguments)
    }

    /// The page that a link ends at, and then its status.
    func open(_ url: String) throws -> String {
        try send("--location", "--header", "Accept: text/html", "--write-out", " %{http_code}", url)
    }

    /// The status of a GET that is not a visit.
    func status(of url: String) throws -> Int? {
        Int(try send("--output", "/dev/null", "--write-out", "%{http_code}", url))
    }

    func call(_ operation: String, _ body: JSON = [:], base: String = "/") throws -> JSON {
        let answer = try send(
            "--header", "Origin: \(origin)", "--json", body.text, "\(origin)\(base)?operation=\(operation)")
        return try #require(try? JSON(parsing: Array(answer.utf8)), "\(answer)")
    }

    @discardableResult
    func signUp(_ arguments: JSON, base: String = "/") throws -> Passkey {
        let begun = try call("createUser", arguments, base: base)
        let options = App.Options(json: try #require(begun["publicKey"], "\(begun.text)"))
        let rpID = options.json["rp"]?["id"]?.string ?? ""
        let passkey = Passkey(rpID: rpID, origin: origin, userHandle: options.userHandle)
        let answer = try call(
            "createUser", passkey.registration(challenge: options.challenge).signed().json, base: base)
        try #require(answer["userId"] != nil, "\(answer.text)")
        return passkey
    }

    /// Signs up as `ada` with the last invitation in a command's output.
    @discardableResult
    func accept(invitationIn text: String) throws -> Passkey {
        let grant = try #require(text.matches(of: /#grant=(\S+)/).last, "\(text)").1
        return try signUp(["grant": String(grant), "username": "ada"])
    }

    /// Gives the account's name.
    func signIn(with passkey: Passkey, base: String = "/") throws -> String? {
        let options = App.Options(json: try call("login", base: base)["publicKey"] ?? .null)
        let answer = try call("login", passkey.assertion(challenge: options.challenge).signed().json, base: base)
        return answer["code"] == nil ? try call("readUser", base: base)["username"]?.string : nil
    }

    func administers() throws -> Bool { try call("adminListUsers")["users"] != nil }
}
