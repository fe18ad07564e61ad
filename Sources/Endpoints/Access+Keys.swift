import Accounts
import HTTP

extension AccessRule {
    package static let backendKey: AccessRule = AccessRule("backend key")
    package static let administrator: AccessRule = AccessRule("administrator")
}

extension Access<APIKey> {
    /// A key whose role is `backend`. The request's events name the key as their actor.
    package static var backendKey: Self {
        Access(.backendKey) { context in
            let refusal = Refusal.forbidden("This needs a key with the role backend.")
            guard let key = try context.key() else {
                throw try context.operationSession() == nil ? Refusal.invalidKey : refusal
            }
            guard key.role == .backend else { throw refusal }
            try context.work.attribute(to: EventActor(key))
            return key
        }
    }
}

extension RequestContext {
    /// Nil unless the bearer token has the form of a key. A key in a web page is known to every visitor, so it is
    /// refused there, and the mistake shows at the first try.
    package func key() throws -> APIKey? {
        guard let secret = request.bearerToken.flatMap(KeySecret.init) else { return nil }
        guard origin == .absent else { throw Refusal.keyInBrowser }
        return try work.keys.find(secret)
    }
}
