import LatchkeyWire

/// The family of routes that a ceremony runs over, with its clients' quirks. A ceremony must finish where it began.
package struct Dialect: Sendable, Equatable {
    package static let operations: Dialect = Dialect(number: 0)

    /// Part of every challenge, so it never changes.
    let number: UInt8
    /// Whether its clients may sign the text of the challenge instead of the bytes that it encodes.
    let signsChallengeText: Bool
    /// Whether its clients may encode the user handle as base64url once more before they send it back.
    let reencodesHandle: Bool

    package init(number: UInt8, signsChallengeText: Bool = false, reencodesHandle: Bool = false) {
        self.number = number
        self.signsChallengeText = signsChallengeText
        self.reencodesHandle = reencodesHandle
    }

    /// The forms in which this dialect's clients may send back one of these handles.
    func forms(of handles: [[UInt8]]) -> [[UInt8]] {
        reencodesHandle ? handles + handles.map { Array(Base64.url($0).utf8) } : handles
    }
}

package enum SessionMode: UInt8, Sendable {
    /// A cookie, and a token that works only beside it.
    case cookie
    /// A token that works alone.
    case token
}

/// What a client settles when it begins a ceremony.
package struct CeremonyOptions: Sendable {
    let dialect: Dialect
    package let mode: SessionMode
    /// What the finishing request must show again: a cookie's value, a session's id, a context's hash, or nothing.
    package let binding: [UInt8]
    /// Whose accounts may answer, for which RP ID and from which origins. Nil for Latchkey's own.
    var site: RegisteredSite?

    package init(dialect: Dialect, mode: SessionMode, binding: [UInt8]) {
        self.dialect = dialect
        self.mode = mode
        self.binding = binding
    }

    /// For a ceremony that uses no cookie and starts no session. A site has no other kind.
    init(binding: [UInt8], at site: RegisteredSite?) {
        self.init(dialect: .operations, mode: .token, binding: binding)
        self.site = site
    }

    /// For a ceremony that only this session can finish.
    init(boundTo session: Session) {
        self.init(dialect: .operations, mode: session.mode, binding: session.id.bytes)
    }
}
