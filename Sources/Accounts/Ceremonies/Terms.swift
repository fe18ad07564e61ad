import WireFormats

/// The family of routes that a ceremony runs over. It must finish where it began.
package enum Dialect: UInt8, Sendable, CaseIterable {
    case operations, vapor, hanko, express, api

    /// Whether its clients may sign the text of the challenge instead of the bytes that it encodes.
    var signsChallengeText: Bool { self == .vapor || self == .express }

    /// The user handles that mean this account. Some apps register the text of the base64url, and vapor's Android app
    /// encodes whatever comes back once more.
    func handles(of id: UserID, imported: [UInt8]?) -> [[UInt8]] {
        let encoded: ([UInt8]) -> [UInt8] = { Array(Base64.url($0).utf8) }
        let handles = [id.handle, encoded(id.handle)] + (imported.map { [$0] } ?? [])
        return self == .vapor ? handles + handles.map(encoded) : handles
    }
}

package enum SessionMode: UInt8, Sendable {
    /// A cookie, and a token that works only beside it.
    case cookie
    /// A token that works alone.
    case token
}

/// What a client settles when it begins a ceremony.
package struct Terms: Sendable {
    package let dialect: Dialect
    package let mode: SessionMode

    package init(dialect: Dialect, mode: SessionMode) {
        self.dialect = dialect
        self.mode = mode
    }
}

/// Whom a finishing request says it is for. That is unsigned, so it can only ever cause a refusal.
package struct Claim: Sendable {
    private let userID: String?
    private let username: String?

    /// An empty value claims nothing.
    package init(userID: String? = nil, username: String? = nil) {
        self.userID = userID?.isEmpty == false ? userID?.clipped(to: Limits.typedLength) : nil
        self.username = username?.isEmpty == false ? username?.clipped(to: Limits.typedLength) : nil
    }

    func check(against account: Account) throws(Refusal) {
        if let userID, UserID(stored: userID).key != account.id.key { throw .wrongAccount }
        if let username, Username.key(of: username) != account.username.map(Username.key) { throw .wrongAccount }
    }
}
