import MariaDB
import PasskeyVerifier

/// The two steps of a passkey check inside a session, which makes the session fresh.
package struct ConfirmationService: Service {
    package let work: Work

    package func begin(in session: Session) throws -> BegunAuthentication {
        let ceremony = try work.ceremonies.begin(.confirm, CeremonyOptions(boundTo: session))
        let allowed = try work.signIn.issue(ceremony, to: session.account.id)
        return BegunAuthentication(ceremony, allowing: allowed, policy: policy)
    }

    package func finish(_ response: AuthenticationResponse, in session: Session) throws {
        try work.audit.attempt(.confirm) { event in
            event.attribute(to: session)
            let (ceremony, challenge) = try work.ceremonies.resume(
                .confirm, from: response.clientData, over: .operations, in: session)
            let assertion = try AssertionCheck(work: work, ceremony: ceremony, challenge: challenge)
                .accept(response, expecting: .any, event: &event)
            // Otherwise a check that another origin asked for could make a stolen administrator's session fresh.
            if work.firstOrigin.began(session), policy.role(of: session.account, in: session.groups) != nil {
                try work.firstOrigin.require(signingOf: assertion.verified)
            }
            try database.transaction {
                try work.ownChanges.lockAccount(of: session)
                try AcceptedAssertion.write([assertion], to: database)
                try database.sessions.noteChecked(session.id, at: now)
            }
        }
    }
}
