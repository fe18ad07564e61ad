import Endpoints
import LatchkeyWire

/// What the endpoint table does not know about an operation: its purpose, and the shapes of its request and answer.
struct OperationDescription: Sendable {
    /// By tag, and then by the operation's name.
    static let byTag: KeyValuePairs<String, [String: OperationDescription]> = [
        "Signing in": signingIn, "Own account": ownAccount, "Backends": backends, "Administration": administration,
        "Apps": apps, "Tokens": personalTokens, "Another device": otherDevice, "Status": status,
    ]

    let summary: String
    let request: Shape
    /// Nil for an answer that is never JSON.
    let answer: Shape?
    /// What a `text/plain` answer holds, if there is one.
    let plainAnswer: String?
    /// Whether the answer is JSON only if the request asks for that.
    let needsAccept: Bool

    init(
        _ summary: String, takes request: Shape = .empty, answers answer: Shape? = .empty, orText: String? = nil,
        needsAccept: Bool = false
    ) {
        self.needsAccept = needsAccept
        self.summary = summary
        self.request = request
        self.answer = answer
        plainAnswer = orText
    }
}

extension AccessRule {
    /// The security schemes that can satisfy each guard. Any one will do, and nil stands for no credentials.
    static let schemes: [AccessRule: [String?]] = [
        .anyone: [],
        .privateListener: [],
        .session: ["sessionToken", "sessionCookie"],
        .sessionIfAny: ["sessionToken", "sessionCookie", nil],
        .backendKey: ["key"],
        .administrator: ["key", "sessionToken"],
    ]
}
