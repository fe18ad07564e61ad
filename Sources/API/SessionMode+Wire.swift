import Accounts
import LatchkeyProtocol

extension SessionMode {
    init(_ kind: SessionKind?) throws(Refusal) {
        switch kind {
        case nil, .cookie, SessionKind(rawValue: ""): self = .cookie
        case .token: self = .token
        default: throw .invalidArgument("session must be cookie or token, or ticket in a login.")
        }
    }
}
