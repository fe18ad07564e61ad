import MariaDB

/// Keeps the power of the administrative groups to one origin, if the operator has named one.
///
/// A script of a gated app can ask its visitor for a passkey, but the browser then signs the app's origin. So every
/// rule here goes by the signed origin. A frame does not count, because the page around it could disguise it.
package struct AdminOriginService: Service {
    package let work: Work

    func isWhereSigned(_ proof: some PasskeyProof) -> Bool {
        guard let origin = policy.adminOrigin else { return false }
        return proof.unframedOrigin == origin
    }

    /// For a session that is about to use its account's role.
    package func require(startOf session: Session) throws(Refusal) {
        if let origin = policy.adminOrigin, !session.isAtAdminOrigin { throw .adminOriginRequired(origin) }
    }

    func require(signingOf proof: some PasskeyProof) throws(Refusal) {
        if let origin = policy.adminOrigin, !isWhereSigned(proof) { throw .adminOriginRequired(origin) }
    }

    /// Whoever has a grant can claim any origin in a registration. What protects the grant is that its URL leads to the
    /// admin origin. This refusal keeps it from working elsewhere, so that nobody learns to enter one there.
    func require(signingOf proof: some PasskeyProof, toUse grant: OneTimeSecret) throws {
        if try isNeeded(for: grant) { try require(signingOf: proof) }
    }

    /// A code is typed, so an app's page can ask for it, and nothing ties it to an origin as a signature does.
    func allowsRecoveryCodes(for id: UserID) throws -> Bool { try !isNeeded(toOpen: id) }

    /// Whether the grant opens an account that administers, and so works only at the admin origin.
    package func isNeeded(for grant: OneTimeSecret) throws -> Bool {
        try grant.userID.map(isNeeded(toOpen:)) ?? isNeeded(toJoin: grant.invitee)
    }

    package func isNeeded(toOpen id: UserID) throws -> Bool {
        guard policy.adminOrigin != nil, let account = try database.users.account(id) else { return false }
        return try work.roles.conferred(on: account) != nil
    }

    package func isNeeded(toJoin invitee: Invitee) -> Bool {
        policy.adminOrigin != nil && policy.role(ofGroups: invitee.groups) != nil
    }
}

extension Work {
    package var adminOrigin: AdminOriginService { AdminOriginService(work: self) }
}
