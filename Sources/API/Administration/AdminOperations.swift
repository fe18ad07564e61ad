import Accounts
import Administration
import Endpoints
import HTTP
import LatchkeyWire

/// The operations whose names begin with `admin`. docs/reference/admin-api.md describes them.
package enum AdminOperations {
    /// Anyone who is signed in may ask this, so a refusal is only an answer, and leaves no event.
    private static let roleQuestion: String = "adminReadRole"

    static let endpoints: [Endpoint] = [
        operation(roleQuestion, needing: .read, AdminAccountOperations.readRole),
        operation("adminListUsers", needing: .listAccounts, AdminAccountOperations.list),
        operation("adminReadUser", needing: .read, AdminAccountOperations.read),
        // Disabling is the least that an update can do. Each other member needs more.
        operation("adminUpdateUser", needing: .disable, AdminAccountOperations.update),
        operation("adminDeleteUser", needing: .delete, AdminAccountOperations.delete),
        operation("adminLogout", needing: .signOut, AdminAccountOperations.logout),
        operation("adminDeletePasskey", needing: .removePasskeys, AdminAccountOperations.deletePasskey),
        operation("adminRenamePasskey", needing: .edit, AdminAccountOperations.renamePasskey),
        operation("adminReleaseUsername", needing: .releaseNames, AdminAccountOperations.releaseUsername),
        operation("adminListGroups", needing: .list, AdminAccountOperations.listGroups),

        operation("adminCreateLink", needing: .grant, AdminGrantOperations.createLink),
        operation("adminInvite", needing: .grant, AdminGrantOperations.invite),
        operation("adminInviteFromFile", needing: .grant, AdminInvitationOperations.inviteFromFile),
        operation("adminUpdateInvitation", needing: .grant, AdminInvitationOperations.update),
        operation("adminListInvitations", needing: .list, AdminGrantOperations.listInvitations),
        operation("adminRevokeInvitation", needing: .grant, AdminGrantOperations.revokeInvitation),

        operation("adminReadApp", needing: .list, AdminAppOperations.read),
        operation("adminAddApp", needing: .changeApps, AdminAppOperations.add),
        operation("adminUpdateApp", needing: .changeApps, AdminAppOperations.update),
        operation("adminRemoveApp", needing: .changeApps, AdminAppOperations.remove),
        operation("adminNewAppSecret", needing: .changeApps, AdminAppOperations.newSecret),
        operation("adminListAccess", needing: .list, AdminAccessOperations.list),

        operation("adminListEvents", needing: .read, AdminEventOperations.list),
        operation("adminCountEvents", needing: .list, AdminEventOperations.count),
    ]

    package static func operation<Given: Decodable & Sendable>(
        _ name: String, needing power: Power,
        _ handler: @escaping @Sendable (RequestContext, Administrator, Given) throws -> JSON
    ) -> Endpoint {
        let writes = ![.read, .list, .listAccounts].contains(power)
        // The arguments are read after the checks of power, so that those are never skipped.
        return .lenient(name, methods: ["POST"], access: .administrator, writes: writes) { context, actor in
            let work = try context.work
            do {
                let administrator = try Administrator(actor, doing: work)
                try administrator.require(power)
                return Reply(.json(try handler(context, administrator, context.arguments.read(Given.self))))
            } catch let refusal as Refusal where refusal.isAboutPower && name != roleQuestion {
                let target = try? context.arguments.readLeniently(AccountRequest.self).accountIfAny()
                try actor.record(refusal, of: name, about: target, isChange: writes, in: work)
                throw refusal
            }
        }
    }
}

extension Access<AdministrativeActor> {
    /// A key or a session. No handler sees it until `Administrator` has found it a role.
    fileprivate static var administrator: Self {
        Access(.administrator) { context in
            let key = try context.key().map(AdministrativeActor.key)
            guard let actor = try key ?? context.operationSession().map(AdministrativeActor.person) else {
                throw Refusal.notSignedIn
            }
            return actor
        }
    }
}

extension Refusal {
    fileprivate var isAboutPower: Bool {
        switch self {
        case .forbidden, .adminOriginRequired, .lastAdministrator: true
        default: false
        }
    }
}
