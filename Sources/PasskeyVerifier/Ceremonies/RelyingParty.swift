import LatchkeyCrypto
import LatchkeyWire

/// A site or app that people sign in to. It verifies responses by WebAuthn Level 3 §7, with no I/O and no clock.
public struct RelyingParty: Sendable {
    /// The domain that credentials are scoped to.
    public let id: String
    /// The pages and apps that may run a ceremony, matched byte for byte.
    public let origins: [String]
    /// The pages that may hold one of ``origins`` in a frame.
    public let topOrigins: [String]
    /// Whether a framed ceremony is accepted when the browser does not name the top origin, which may then be anyone's.
    public let allowsUnknownTopOrigin: Bool
    private let idHash: [UInt8]

    /// By default no ceremony may run in a frame of another origin.
    public init(id: String, origins: [String], topOrigins: [String] = [], allowsUnknownTopOrigin: Bool = false) {
        self.id = id
        self.origins = origins
        self.topOrigins = topOrigins
        self.allowsUnknownTopOrigin = allowsUnknownTopOrigin
        idHash = SHA256.hash(Array(id.utf8))
    }

    /// The client data steps, which §7.1 and §7.2 share.
    func check(_ client: ClientData, type: String, challenge: Challenge, checks: Checklist) throws(VerificationError) {
        try checks.require(
            client.type.isIdentical(toText: type), else: .typeMismatch,
            "The client data is for another kind of ceremony.", expected: type, received: client.type)
        try checks.require(
            challenge.matches(client.challenge), else: .challengeMismatch, "The challenge is not the one issued.")
        try checks.require(
            origins.contains(where: client.origin.isIdentical), else: .originMismatch,
            "The response comes from an origin that is not allowed.",
            expected: origins.joined(separator: ", "), received: client.origin)
        if let topOrigin = client.topOrigin {
            try checks.require(
                topOrigins.contains(where: topOrigin.isIdentical), else: .topOriginMismatch,
                "The ceremony ran in a frame of a page that is not allowed.",
                expected: topOrigins.isEmpty ? "no frame" : topOrigins.joined(separator: ", "), received: topOrigin)
        } else {
            try checks.require(
                !client.crossOrigin || allowsUnknownTopOrigin, else: .crossOriginNotAllowed,
                "The ceremony ran in a frame of an unknown page.",
                expected: "crossOrigin false", received: "crossOrigin true")
        }
    }

    /// The authenticator data steps, which §7.1 and §7.2 share. Extension outputs are ignored: none is acted on.
    func check(
        _ data: AuthenticatorData, requiringPresence: Bool = true, userVerification: UserVerification, checks: Checklist
    ) throws(VerificationError) {
        try checks.require(
            data.rpIDHash == idHash, else: .rpIDMismatch, "The passkey belongs to another relying party ID.",
            expected: "\(id) (SHA-256 \(Hex.encode(idHash)))", received: "SHA-256 \(Hex.encode(data.rpIDHash))")
        if requiringPresence {
            try checks.require(
                data.flags.contains(.userPresent), else: .userNotPresent,
                "The authenticator did not confirm that someone was present.", expected: "UP=1", received: "UP=0")
        }
        if userVerification == .required {
            try checks.require(
                data.flags.contains(.userVerified), else: .userNotVerified,
                "The authenticator did not verify the user by PIN or biometrics.", expected: "UV=1", received: "UV=0")
        }
        try checks.require(
            data.flags.contains(.backupEligible) || !data.flags.contains(.backedUp), else: .invalidBackupState,
            "The passkey claims a backup that it is not eligible for.", expected: "BE=1 or BS=0", received: "BE=0, BS=1"
        )
    }
}
