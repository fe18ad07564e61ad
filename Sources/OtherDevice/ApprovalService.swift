import Accounts
import Apps
import FoundationEssentials
import MariaDB

/// The side of the person who has the passkey: they look a code up, and approve or deny it.
struct ApprovalService: Service {
    let work: Work

    /// Every lookup comes through here, so that wrong codes are counted however they are tried.
    func pendingRequest(typed: String, in session: Session) throws -> (request: DeviceRequest, app: App) {
        let (codes, id) = (database.deviceCodes, session.account.id)
        guard try codes.isAllowedByAnyApp() else { throw DeviceError.notAllowed }
        guard let code = UserCode(typed: typed) else { throw DeviceError.unknownCode }
        let found: DeviceRequest? = try database.transaction {
            try work.ownChanges.lockAccount(of: session)
            let misses = try codes.misses(of: id, at: now)
            guard misses < DeviceLimits.misses else { throw DeviceError.tooManyGuesses }
            if let request = try codes.find(code), request.state == .pending, now < request.expiresAt { return request }
            try codes.setMisses(misses + 1, of: id, until: now + DeviceLimits.codeLife)
            return nil
        }
        guard let found, let app = try database.apps.find(id: found.appID) else { throw DeviceError.unknownCode }
        return (found, app)
    }

    func approve(typed: String, in session: Session) throws {
        let (request, app) = try pendingRequest(typed: typed, in: session)
        // A check from before the code existed was made for something else.
        guard session.wasChecked(since: request.createdAt) else { throw Refusal.freshCheckRequired }
        try work.ownChanges.make(.approveDevice, in: session) { event in
            event.detail = Self.detail(of: request, to: app)
            // One passkey check lets in one device.
            guard try !database.events.hasDone(.approveDevice, session.account.id, since: session.checkedAt) else {
                throw Refusal.freshCheckRequired
            }
            guard session.isAdmitted(byAnyOf: app.settings.groups) else { throw Refusal.notInGroup }
            try work.firstOrigin.requireRightToAddAccess(in: session)
            var device = Caller(address: request.address, userAgent: request.userAgent, requestID: nil)
            device.isBrowser = request.scopes == nil
            let id = try work.sessions.startDeviceSession(on: device, term: request.term, approvedIn: session)
            guard try database.deviceCodes.answer(request, .approved, session: id) else {
                throw DeviceError.unknownCode
            }
        }
    }

    func deny(typed: String, in session: Session) throws {
        let (request, app) = try pendingRequest(typed: typed, in: session)
        try work.ownChanges.make(.denyDevice, in: session) { event in
            event.detail = Self.detail(of: request, to: app)
            guard try database.deviceCodes.answer(request, .denied, session: nil) else { throw DeviceError.unknownCode }
        }
    }

    private static func detail(of request: DeviceRequest, to app: App) -> String {
        "\(app.name): asked from \(request.address)"
    }
}
