import Foundation
import LatchkeyProtocol

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

#if canImport(Combine)
    import Combine

    extension Latchkey: ObservableObject {}
#endif

/// One person's account on one Latchkey server. Make one for the app, and let SwiftUI observe its ``state``.
///
/// A call that needs a fresh session asks for a passkey and then goes on. Cancelling a call's task closes its request
/// or prompt, but once the device has answered, the ceremony runs to its end.
@MainActor
public final class Latchkey {
    /// Whether anyone is signed in. Every call keeps this up to date.
    #if canImport(Combine)
        @Published
    #endif
    public private(set) var state: SessionState

    /// The name or client id of the site whose tickets this client gets. Nil for the app `default`, until that is a site.
    public var app: String?

    package let connection: Connection
    let ceremonies: Ceremonies
    private let tokens: any TokenStore

    /// Makes a client, and sends nothing yet.
    ///
    /// - Parameters:
    ///   - url: The site's origin and base path, such as `https://example.com/`. Plain HTTP is for localhost only.
    ///   - passkeys: What makes and uses passkeys.
    ///   - tokens: Where the session's token is kept.
    public init(url: URL, passkeys: any PasskeyProvider, tokens: any TokenStore) {
        connection = Connection(base: url)
        ceremonies = Ceremonies(connection: connection, device: passkeys)
        self.tokens = tokens
        do {
            state = try tokens.load() == nil ? .signedOut : .unknown
        } catch {
            state = .unknown
        }
    }

    /// The session's token. Send it as `Authorization: Bearer` to your own API behind Latchkey's gate.
    public var token: String? {
        get throws(LatchkeyError) {
            do {
                return try tokens.load()
            } catch {
                throw .storage(error.localizedDescription)
            }
        }
    }

    /// A copy of a request to your own API, with the session's token. Whoever receives that can act as the person.
    ///
    /// - Throws: ``LatchkeyError/signedOut`` if there is no token, and ``LatchkeyError/wrongServer(_:)`` for plain HTTP
    ///   other than to localhost.
    public func authorized(_ request: URLRequest) throws(LatchkeyError) -> URLRequest {
        guard let url = request.url, Connection.isPrivate(url) else {
            throw .wrongServer("A token is sent only to https://, or http://localhost.")
        }
        guard let token = try token else { throw .signedOut }
        var request = request
        request.setValue("Bearer \(token)", forHTTPHeaderField: "Authorization")
        return request
    }

    /// Asks the server who is signed in, and returns nil if nobody is. Call it at launch.
    @discardableResult
    public func currentUser() async throws(LatchkeyError) -> User? {
        do {
            return try await profile("readUser", EmptyMessage())
        } catch {
            guard error == .signedOut else { throw error }
            return nil
        }
    }

    /// Forgets the token, then ends the session. The device is signed out even if the server cannot be reached.
    public func signOut() async throws(LatchkeyError) {
        guard let token = try token else { return }
        try forget(token)
        do {
            let _: EmptyMessage = try await connection.post("logout", EmptyMessage(), token: token)
        } catch {
            guard LatchkeyError(error) == .signedOut else { throw LatchkeyError(error) }
        }
    }

    /// Runs a ceremony that ends in a session, and keeps that session in place of any other.
    func start(_ ceremony: () async throws -> SignedInAnswer) async throws(LatchkeyError) -> User {
        let answer = try await translatingErrors(ceremony)
        let replaced = try? token
        try store(answer.bearerToken)
        // In a task of its own, because the screen that began the sign-in may have gone, and cancelled the caller's.
        let user = await Task {
            let profile: ProfileAnswer? = try? await connection.post(
                "readUser", EmptyMessage(), token: answer.bearerToken)
            if let replaced {
                _ = try? await connection.post("logout", EmptyMessage(), token: replaced) as EmptyMessage
            }
            // The ceremony's answer lacks the username. The person is signed in all the same if it cannot be fetched.
            return profile.map(User.init) ?? User(answer)
        }.value
        if try token == answer.bearerToken { state = .signedIn(user) }
        return user
    }

    func profile(_ operation: String, _ arguments: some Encodable) async throws(LatchkeyError) -> User {
        try await inSession { token in
            let user = User(try await connection.post(operation, arguments, token: token) as ProfileAnswer)
            if try token == self.token { state = .signedIn(user) }
            return user
        }
    }

    func call<Answer: Decodable>(_ operation: String, _ arguments: some Encodable = EmptyMessage())
        async throws(LatchkeyError) -> Answer
    {
        try await inSession { try await connection.post(operation, arguments, token: $0) }
    }

    /// Runs `action` with the token. If the session is not fresh enough, confirms it and runs `action` again.
    func inSession<Result>(_ action: (String) async throws -> Result) async throws(LatchkeyError) -> Result {
        guard let token = try token else {
            state = .signedOut
            throw .signedOut
        }
        do {
            do {
                return try await action(token)
            } catch let error as LatchkeyError where error.code == "fresh_check_required" {
                let _: EmptyMessage = try await ceremonies.authenticate("confirm", EmptyMessage(), token: token)
                return try await action(token)
            }
        } catch {
            if LatchkeyError(error) == .signedOut { try forget(token) }
            throw LatchkeyError(error)
        }
    }

    /// Does nothing if another token has been stored since: a late answer about an old session must not end a new one.
    func forget(_ ended: String) throws(LatchkeyError) {
        guard try token == ended else { return }
        try store(nil)
        state = .signedOut
    }

    func translatingErrors<Result>(_ action: () async throws -> Result) async throws(LatchkeyError) -> Result {
        do {
            return try await action()
        } catch {
            throw LatchkeyError(error)
        }
    }

    private func store(_ token: String?) throws(LatchkeyError) {
        do {
            try tokens.save(token)
        } catch {
            throw .storage(error.localizedDescription)
        }
    }
}
