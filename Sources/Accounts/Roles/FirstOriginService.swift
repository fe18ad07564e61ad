import MariaDB

/// Keeps the power of the administrative groups to the first origin, where only Latchkey's own pages run.
///
/// A script on another origin can ask its visitor for a passkey, but the browser then signs that origin. So every rule
/// here goes by the signed origin. A frame does not count, because the page around it could disguise it.
package struct FirstOriginService: Service {
    package let work: Work

    /// What a new session records, if it may administer. The origin itself is kept, so that the session loses its power
    /// when another is put first. A site with neither group may share its host with apps, so there it records nothing.
    func record(of proof: some PasskeyProof) -> String? {
        policy.hasRoles && isWhereSigned(proof) ? policy.firstOrigin : nil
    }

    package func began(_ session: Session) -> Bool { session.firstOrigin == policy.firstOrigin }

    /// For a session that is about to use its account's role.
    package func require(startOf session: Session) throws(Refusal) {
        guard began(session) else { throw .adminOriginRequired(policy.firstOrigin) }
    }

    /// For a change that makes a new way into the account. It reads the groups again, so that once the account is locked
    /// no promotion can come between check and change.
    package func requireRightToAddAccess(in session: Session) throws {
        if try work.roles.isConferred(on: session.account.id) { try require(startOf: session) }
    }

    func require(signingOf proof: some PasskeyProof) throws(Refusal) {
        guard isWhereSigned(proof) else { throw .adminOriginRequired(policy.firstOrigin) }
    }

    /// Whoever has a grant can claim any origin in a registration. What protects the grant is that its URL leads to the
    /// first origin. This refusal keeps it from working elsewhere, so that nobody learns to enter one there.
    func require(signingOf proof: some PasskeyProof, toUse grant: OneTimeSecret) throws {
        if try isNeeded(for: grant) { try require(signingOf: proof) }
    }

    /// Whether the grant opens an account that administers, and so works only at the first origin.
    package func isNeeded(for grant: OneTimeSecret) throws -> Bool {
        try grant.userID.map(work.roles.isConferred) ?? (policy.role(ofGroups: grant.invitee.groups) != nil)
    }

    private func isWhereSigned(_ proof: some PasskeyProof) -> Bool {
        guard proof.unframedOrigin == policy.firstOrigin else { return false }
        // An Apple app signs the same text as a page does, but sends no `Origin` header.
        return !policy.appleAppsSignFirstOrigin || work.caller.origin == policy.firstOrigin
    }
}

extension Work {
    package var firstOrigin: FirstOriginService { FirstOriginService(work: self) }
}
