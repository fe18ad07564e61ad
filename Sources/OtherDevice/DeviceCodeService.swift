import Accounts
import Apps
import FoundationEssentials
import MariaDB
import OAuth
import Settings

/// What a device is given when it asks to be let in. Only hashes of the two are stored.
package struct IssuedCode {
    /// The device keeps this, and collects the answer with it.
    package let secret: OpaqueToken = OpaqueToken(.device)
    /// The device shows this.
    package let code: UserCode = UserCode()
    package let expiresAt: Date

    /// The approval page, with the code in the fragment, which reaches no log.
    package func approvalURL(under settings: Settings) -> String { settings.deviceApprovalURL + "#code=\(code)" }
}

/// An approval that its device has come for, and has not yet spent there.
package struct DeviceApproval {
    package let session: DeviceSession
    package let secret: OpaqueToken
    fileprivate let request: DeviceRequest
    fileprivate let use: DeviceRequest.Use
}

/// The side of the device that has no passkey: it asks for a code, waits, and spends the approval.
package struct DeviceCodeService: Service {
    package let work: Work

    package func isAllowedByAnyApp() throws -> Bool { try database.deviceCodes.isAllowedByAnyApp() }

    /// `scopes` is nil for a browser.
    package func begin(at app: App, scopes: Scopes?) throws -> IssuedCode {
        let codes = database.deviceCodes
        guard let term = try codes.term(of: app) else { throw DeviceError.notAllowed }
        let pending = try codes.countPending(in: term, forGrant: scopes != nil, from: work.caller.address, at: now)
        guard pending.all < DeviceLimits.pendingCodes, pending.fromAddress < DeviceLimits.pendingCodesPerAddress else {
            throw DeviceError.tooManyCodes
        }
        while true {
            let issued = IssuedCode(expiresAt: now + DeviceLimits.codeLife)
            do {
                try codes.insert(issued, in: term, scopes: scopes, by: work.caller, at: now)
                return issued
            } catch let error as DatabaseError where error.kind == .duplicate(key: "code_hash") {
                // Another device is showing these letters.
            }
        }
    }

    /// Nil unless the secret is that of a request to this app.
    package func request(with secret: OpaqueToken, to app: String) throws -> DeviceRequest? {
        try database.deviceCodes.find(secret).flatMap { $0.appID == app ? $0 : nil }
    }

    /// False if this poll came too soon after the last.
    package func notePoll(of request: DeviceRequest) throws -> Bool {
        try database.deviceCodes.notePoll(of: request, at: now)
    }

    /// A browser's request gives no tokens by the device grant, and an app's gives no cookie.
    package func approval(with secret: OpaqueToken?, to app: String, for use: DeviceRequest.Use) throws
        -> DeviceApproval?
    {
        guard let secret, let request = try request(with: secret, to: app) else { return nil }
        let isOfRightKind = (request.scopes != nil) == (use == .grant)
        guard isOfRightKind, now < request.expiresAt, !request.spentOn.contains(use), let id = request.sessionID,
            let session = try work.sessions.deviceSession(id)
        else { return nil }
        return DeviceApproval(session: session, secret: secret, request: request, use: use)
    }

    /// False if another request has spent it meanwhile.
    package func spend(_ approval: DeviceApproval) throws -> Bool {
        try database.deviceCodes.spend(approval.request, on: approval.use)
    }
}

extension Work {
    package var deviceCodes: DeviceCodeService { DeviceCodeService(work: self) }
}
