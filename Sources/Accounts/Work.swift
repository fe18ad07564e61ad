import FoundationEssentials
import MariaDB

/// The context of one request or command: its connection, its caller, and one reading of the clock.
///
/// It has no rules of its own. It leads to the services, which have them: `work.signIn.finish(…)`.
package final class Work {
    package let site: Site
    package let database: Database
    package private(set) var caller: Caller
    package let now: Date
    /// Nil for a request that is answered alone.
    let batch: Batch?
    /// What the batch is to commit for this request.
    var heldWrite: (any SharedWrite)?
    let seal: ChallengeSeal

    init(site: Site, database: Database, batch: Batch?, seal: ChallengeSeal, caller: Caller, now: Date) {
        self.site = site
        self.database = database
        self.batch = batch
        self.seal = seal
        self.caller = caller
        self.now = now
    }

    package var signUp: SignUpService { SignUpService(work: self) }
    package var signIn: SignInService { SignInService(work: self) }
    package var enrollment: EnrollmentService { EnrollmentService(work: self) }
    package var tickets: TicketService { TicketService(work: self) }
    package var confirmation: ConfirmationService { ConfirmationService(work: self) }
    package var addPasskey: AddPasskeyService { AddPasskeyService(work: self) }
    package var sessions: SessionService { SessionService(work: self) }
    package var admission: AdmissionService { AdmissionService(work: self) }
    package var passkeys: PasskeyService { PasskeyService(work: self) }
    package var grants: GrantService { GrantService(work: self) }
    package var profile: ProfileService { ProfileService(work: self) }
    package var erasure: ErasureService { ErasureService(work: self) }
    package var naming: NamingService { NamingService(work: self) }
    package var roles: RoleService { RoleService(work: self) }
    package var keys: KeyService { KeyService(work: self) }
    package var audit: AuditService { AuditService(work: self) }
    var ceremonies: CeremonyService { CeremonyService(work: self) }
    package var ownChanges: OwnChangeService { OwnChangeService(work: self) }

    /// Names `actor` in every event from here on.
    package func attribute(to actor: EventActor) { caller.actor = actor }

    /// Leaves a write that reading causes to the bookkeeper, so that no request waits for it or fails with it.
    package func noteLater(about subject: String, _ write: @escaping @Sendable (Database) throws -> Void) {
        site.bookkeeper.note(about: subject, write)
    }

    /// Throws unless the database answers.
    package func checkHealth() throws { try database.serverKeys.probe() }
}

/// The rules of one topic. A service opens transactions and makes decisions, and leaves the SQL to the stores.
package protocol Service {
    var work: Work { get }
}

extension Service {
    package var database: Database { work.database }
    package var policy: Policy { work.site.policy }
    package var now: Date { work.now }
}
