import Accounts
import Apps
import Endpoints
import FoundationEssentials
import HTTP
import LatchkeyWire
import MariaDB
import OAuth
import Pages
import QRCodes
import Settings

/// The page that shows a code, the page that approves one, and their operations.
package enum DeviceEndpoints {
    private struct BeginRequest: Decodable {
        let clientId: String
    }

    private struct CodeRequest: Decodable {
        let code: String
    }

    fileprivate static let approvalPath: String = "latchkey/device"

    package static func all(with pages: Pages) -> [Endpoint] {
        [
            page("device_code", at: "latchkey/device-code", pages.page(named: "device-code")),
            page("device_approval", at: approvalPath, pages.page(named: "device")),
            .operation("beginDeviceSignIn", access: .anyone, begin),
            .operation("pollDeviceSignIn", access: .anyone, writes: false, poll),
            .operation("readDeviceRequest", access: .session, read),
            .operation("approveDevice", access: .session, approve),
            .operation("denyDevice", access: .session, deny),
        ]
    }

    private static func page(_ name: String, at path: String, _ respond: @escaping @Sendable (Request) -> Response)
        -> Endpoint
    {
        Endpoint(name, at: .underBase(path), methods: ["GET", "HEAD"], access: .anyone, writes: false) { context, _ in
            guard try context.work.deviceCodes.isAllowedByAnyApp() else { throw APIError.notFound }
            var response = respond(context.request)
            response.forbidFraming()
            return Reply(response)
        }
    }

    private static func begin(_ context: RequestContext, _: Anyone, _ request: BeginRequest) throws -> Reply {
        let (work, settings) = (try context.work, context.settings)
        guard let app = try work.database.apps.find(id: request.clientId) else { throw DeviceError.notAllowed }
        let issued = try work.deviceCodes.begin(at: app, scopes: nil)
        var response = Response.json([
            "code": issued.code.description, "appName": app.name, "url": settings.deviceApprovalURL,
            "qrCode": QRCode(issued.approvalURL(under: settings))?.rows ?? [], "expiresAt": issued.expiresAt,
        ])
        response.add("Set-Cookie", DeviceCookie.setting(issued.secret, under: settings))
        return Reply(response)
    }

    /// A code counts as expired once another tab has put its own secret in the cookie.
    private static func poll(_ context: RequestContext, _: Anyone, _ request: CodeRequest) throws -> Reply {
        let work = try context.work
        guard let secret = context.deviceSecret, let found = try work.database.deviceCodes.find(secret),
            found.codeHash == UserCode(typed: request.code)?.hash, work.now < found.expiresAt
        else { return Reply(.json(["state": "expired"])) }
        return Reply(.json(["state": found.state.rawValue]))
    }

    private static func read(_ context: RequestContext, _ session: Session, _ request: CodeRequest) throws -> Reply {
        let work = try context.work
        let (found, app) = try ApprovalService(work: work).pendingRequest(typed: request.code, in: session)
        guard session.isAdmitted(byAnyOf: app.settings.groups) else { throw Refusal.notInGroup }
        let answer: JSON = [
            "code": UserCode(typed: request.code)?.description, "appName": app.name, "appUrl": app.homeURL,
            "browser": found.scopes == nil, "userAgent": found.userAgent, "address": found.address,
            "sameAddress": found.address == work.caller.address, "createdAt": found.createdAt,
        ]
        return Reply(.json(answer))
    }

    private static func approve(_ context: RequestContext, _ session: Session, _ request: CodeRequest) throws -> Reply {
        try ApprovalService(work: context.work).approve(typed: request.code, in: session)
        return Reply(.json([:]))
    }

    private static func deny(_ context: RequestContext, _ session: Session, _ request: CodeRequest) throws -> Reply {
        try ApprovalService(work: context.work).deny(typed: request.code, in: session)
        return Reply(.json([:]))
    }
}

extension Settings {
    /// Where a person types a code.
    package var deviceApprovalURL: String { baseURL + DeviceEndpoints.approvalPath }
}
