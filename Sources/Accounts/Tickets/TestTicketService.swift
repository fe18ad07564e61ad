import FoundationEssentials
import LatchkeyCrypto
import MariaDB
import PasskeyVerifier

/// Makes a ticket with no passkey check, for the tests of a site's own backend. Only the command line may call it.
package struct TestTicketService: Service {
    package let work: Work

    package init(work: Work) { self.work = work }

    /// Makes the account if there is none. A ticket names a passkey, so an account with none gets one that cannot sign.
    package func ticket(for externalID: ExternalID, of site: RegisteredSite?, context: TicketContext) throws
        -> TicketSecret
    {
        try policy.relyingParty(of: site).requireTestDomain(for: "A test ticket")
        let secret = TicketSecret.random()
        try database.transaction {
            let id = try account(externalID, of: site?.id)
            guard try database.users.lock(id) else { throw Refusal.accountDisabled }
            let passkeyID =
                try database.passkeys.all(of: id).first?.id
                ?? database.passkeys.insertUnusable(CredentialID(SecureRandom.bytes(16)), for: id, at: now)
            try database.tickets.insert(secret, for: id, passkeyID: passkeyID, userVerified: true, context, at: now)
            try work.audit.record(.signIn, about: id, detail: "test ticket")
        }
        return secret
    }

    private func account(_ externalID: ExternalID, of site: SiteID?) throws -> UserID {
        let made = try database.users.insertManaged(externalID, of: site, displayName: externalID.text, at: now)
        guard let id = try made?.id ?? database.users.id(external: externalID, of: site) else {
            throw Refusal.unknownAccount
        }
        return id
    }
}

extension RelyingParty {
    /// No public site can be under these top-level names (RFC 6761).
    func requireTestDomain(for subject: String) throws(Refusal) {
        guard ["localhost", "test"].contains(id.split(separator: ".").last) else {
            throw .forbidden("\(subject) needs an RP ID that is localhost, or ends in .localhost or .test.")
        }
    }
}
