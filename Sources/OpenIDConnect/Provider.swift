import Accounts
import Endpoints
import LatchkeyCrypto
import OAuth
import Pages
import Posix
import Settings

/// The OpenID provider: what its endpoints share between threads. Everything that must last is in the database.
package final class Provider: Sendable {
    struct Signer: Sendable {
        let id: String
        let key: RSASigningKey
    }

    let issuer: Issuer
    let basePath: String
    let pages: Pages
    let refusalAllowance: RefusalAllowance = RefusalAllowance()
    private let secretFile: SecretFile
    private let lastSigner: Locked<Signer?> = Locked(nil)

    package init(_ settings: Settings, pages: Pages) {
        issuer = Issuer(settings)
        basePath = settings.basePath
        secretFile = SecretFile(settings)
        self.pages = pages
    }

    package var endpoints: [Endpoint] {
        [
            DiscoveryEndpoints(provider: self).endpoints, AuthorizationEndpoints(provider: self).endpoints,
            TokenEndpoints(provider: self).endpoints, LogoutEndpoints(provider: self).endpoints,
        ].flatMap(\.self)
    }

    func keys(doing work: Work) -> SigningKeys {
        SigningKeys(work: work, secretFile: secretFile)
    }

    /// Asks the database each time which key signs, so a rotation holds on every host at once. Only the decryption is
    /// remembered.
    func signer(doing work: Work) throws -> Signer {
        let keys = keys(doing: work)
        let stored = try keys.current()
        let id = stored.publicKey.id
        if let signer = lastSigner.withLock({ $0 }), signer.id == id { return signer }
        let signer = Signer(id: id, key: try keys.decrypt(stored))
        lastSigner.withLock { $0 = signer }
        return signer
    }
}
