import LatchkeyWire

/// Why a response was refused.
public struct VerificationError: Error, Equatable, Sendable, CustomStringConvertible {
    private static let detailLimit: Int = 255

    /// The first check that failed.
    public let check: Check
    /// A sentence that is safe for clients and logs. It quotes nothing from the response.
    public let reason: String
    /// What the check wanted, where that helps an operator. Never a challenge. At most 255 characters.
    public let expected: String?
    /// What came instead. The client chose this text, so escape it wherever it is shown. At most 255 characters.
    public let received: String?

    init(_ check: Check, _ reason: String, expected: String? = nil, received: String? = nil) {
        self.check = check
        self.reason = reason
        self.expected = expected?.clipped(to: Self.detailLimit)
        self.received = received?.clipped(to: Self.detailLimit)
    }

    /// Whether the input could not be decoded, as opposed to failing a check.
    public var isMalformed: Bool { Part.allCases.contains { $0.check == check } }

    /// The same as ``reason``.
    public var description: String { reason }
}

/// A part of a response that a decoder reads. It gives the decoder's errors their code and their subject.
package enum Part: String, CaseIterable, Sendable {
    case response = "response"
    case clientData = "client data"
    case attestationObject = "attestation object"
    case authenticatorData = "authenticator data"
    case publicKey = "credential public key"
    case statement = "attestation statement"

    var check: VerificationError.Check {
        switch self {
        case .response: .malformedResponse
        case .clientData: .malformedClientData
        case .attestationObject: .malformedAttestationObject
        case .authenticatorData: .malformedAuthenticatorData
        case .publicKey: .malformedPublicKey
        case .statement: .malformedStatement
        }
    }

    func malformed(_ detail: String) -> VerificationError {
        VerificationError(check, "The \(rawValue) is malformed: \(detail).")
    }
}
