/// Whether the authenticator must check who is using it, by PIN or biometrics (§5.8.6). Only `required` is enforced.
public enum UserVerification: String, Sendable, CaseIterable {
    case required
    case preferred
    case discouraged
}
