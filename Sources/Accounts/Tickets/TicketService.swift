import FoundationEssentials
import LatchkeyCrypto
import MariaDB
import PasskeyVerifier

/// A sign-in that ends in a ticket instead of a session, and the redeeming of that ticket.
///
/// The challenge is bound to the context where another ceremony's is bound to a cookie. So the passkey's signature
/// covers the context, and neither step needs a cookie.
package struct TicketService: Service {
    package let work: Work

    package func begin(username: String?, for context: TicketContext, at site: RegisteredSite? = nil) throws
        -> BegunAuthentication
    {
        let options = CeremonyOptions(binding: context.hash, at: site)
        return try work.signIn.begin(username: username, options, forAnyone: .ticketAnyone, named: .ticketNamed)
    }

    /// Whether the response says, unchecked, that it answers a challenge of `begin`. `finish` does the checking.
    package func isClaimed(by response: AuthenticationResponse) -> Bool {
        work.seal.claimedPurpose(of: response.clientData.challenge)?.endsInTicket ?? false
    }

    package func finish(_ response: AuthenticationResponse, for context: TicketContext, expecting: ExpectedAccount)
        throws -> TicketSecret
    {
        try work.requireAlone()
        return try work.audit.attempt(.signIn) { event in
            let (ceremony, challenge) = try work.ceremonies.resume(
                .ticketAnyone, .ticketNamed, from: response.clientData, over: .operations, for: context)
            var assertion = try AssertionCheck(work: work, ceremony: ceremony, challenge: challenge)
                .accept(response, expecting: expecting, event: &event)
            assertion.event.detail = "ticket"
            let secret = TicketSecret.random()
            try database.transaction {
                try AcceptedAssertion.write([assertion], to: database)
                try database.tickets.insert(
                    secret, for: assertion.passkey.owner.id, passkeyID: assertion.passkey.id,
                    userVerified: assertion.verified.userVerified, context, at: now)
            }
            return secret
        }
    }

    /// Spends the ticket, unless it is refused. The caller must have checked that the key is a backend's.
    package func redeem(
        _ secret: TicketSecret, for context: TicketContext, expecting expected: ExpectedAccount, by key: APIKey
    ) throws
        -> (ticket: Ticket, groups: [String])
    {
        try work.audit.attempt(.redeemTicket) { event in
            guard let ticket = try database.tickets.live(secret, of: key.site, at: now) else {
                throw Refusal.invalidTicket
            }
            event.userID = ticket.account.id
            event.passkeyID = ticket.passkeyID
            guard ConstantTime.equal(ticket.contextHash, context.hash) else { throw Refusal.wrongContext }
            try expected.check(against: ticket.account)
            return try database.transaction {
                // The lock makes this conflict with disabling the account or removing the passkey, on Galera too.
                let isEnabled = try database.users.lock(ticket.account.id)
                guard try database.tickets.delete(secret) else { throw Refusal.invalidTicket }
                guard isEnabled else { throw Refusal.accountDisabled }
                try database.events.insert([event])
                return (ticket, try database.groups.names(of: ticket.account.id).sorted())
            }
        }
    }
}
