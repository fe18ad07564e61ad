import LatchkeyCrypto

/// The certificates that a chain may end at. They need not be self-signed.
public struct TrustRoots: Sendable {
    let certificates: [Certificate]

    /// Reads one or more `CERTIFICATE` blocks. Text between the blocks is ignored.
    public init(pem: String) throws(TrustSourceError) {
        guard let certificates = Certificate.all(inPEM: pem), !certificates.isEmpty else {
            throw TrustSourceError(reason: "The roots must be one or more undamaged PEM certificates.")
        }
        self.certificates = certificates
    }
}

/// Why roots or metadata cannot be used.
public struct TrustSourceError: Error, Equatable, Sendable, CustomStringConvertible {
    /// A sentence for the operator.
    public let reason: String

    /// The same as ``reason``.
    public var description: String { reason }
}
