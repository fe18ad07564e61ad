import Accounts
import Endpoints
import LatchkeyProtocol
import LatchkeyWire
import PasskeyVerifier

enum PasskeyOperations {
    static func list(_ context: RequestContext, _ session: Session) throws -> Reply {
        let (id, work) = (session.account.id, try context.work)
        let handles = try work.passkeys.userHandles(in: session)
        let answer = PasskeyListAnswer(
            passkeys: try work.passkeys.all(of: id).map { PasskeyInfo($0, in: session) },
            userHandle: handles.account.base64URL, recoveryCodesLeft: try work.grants.recoveryCodesLeft(of: id),
            otherUserHandles: handles.others.map(\.base64URL),
            removedIds: try work.passkeys.removed(from: id).map(\.base64URL))
        return try Reply(answer: answer)
    }

    static func rename(_ context: RequestContext, _ session: Session, _ request: RenamePasskeyRequest) throws -> Reply {
        let passkey = try context.work.passkeys.rename(
            try CredentialID(argument: request.id), to: request.name, in: session)
        return try Reply(answer: PasskeyInfo(passkey, in: session))
    }

    static func delete(_ context: RequestContext, _ session: Session, _ request: DeletePasskeyRequest) throws -> Reply {
        try context.work.passkeys.delete(try CredentialID(argument: request.id), in: session)
        return try Reply(answer: EmptyMessage())
    }
}

extension CredentialID {
    package init(argument: String) throws(Refusal) {
        guard let bytes = Base64.decode(argument), let id = try? CredentialID(bytes) else { throw .unknownPasskey }
        self = id
    }
}

extension PasskeyInfo {
    init(_ passkey: Passkey, in session: Session?) {
        self.init(
            id: passkey.credentialID.base64URL, name: passkey.name, createdAt: passkey.createdAt,
            lastUsedAt: passkey.lastUsedAt, backedUp: passkey.backedUp, provider: passkey.provider,
            transports: passkey.transports, current: session.map(passkey.started) ?? false)
    }
}
