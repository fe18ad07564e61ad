import Accounts
import Apps
import FoundationEssentials
import MariaDB
import OAuth

/// A device's request to be let in to one app, while that app allows it. No secret or time has been checked yet.
package struct DeviceRequest: Sendable {
    package enum State: String, Sendable, SQLValue {
        case pending, approved, denied
    }

    /// Where an approval lets the device in. It works once at each, since an app may be gated and speak OpenID too.
    package enum Use: String, Sendable, SQLValue {
        case gate, authorization, grant
    }

    let id: [UInt8]
    let secretHash: [UInt8]
    let codeHash: [UInt8]
    let term: Int
    let appID: String
    /// What an app asked for with the device grant. Nil for a browser.
    package let scopes: Scopes?
    let address: String
    let userAgent: String
    let createdAt: Date
    package let expiresAt: Date
    package let state: State
    let sessionID: SessionID?
    let spentOn: [Use]
}

/// The tables `devicecode` and `deviceguess`.
struct DeviceCodeStore {
    let database: Database

    func isAllowedByAnyApp() throws -> Bool { try database.exists("SELECT 1 FROM app WHERE device_term IS NOT NULL") }

    /// Nil unless the app allows a sign-in from another device.
    func term(of app: App) throws -> Int? {
        try database.value("SELECT device_term FROM app WHERE id = \(app.id) AND device_term IS NOT NULL")
    }

    /// An IPv6 client has a whole /64 to send from. Browsers, which anyone can play, are counted apart from the grant.
    func countPending(in term: Int, forGrant: Bool, from address: String, at now: Date) throws
        -> (all: Int, fromAddress: Int)
    {
        try database.first(
            """
            SELECT COUNT(*), COUNT(IF(address = \(address) OR IS_IPV6(address) AND address NOT LIKE '::%'
                AND LEFT(INET6_ATON(address), 8) = LEFT(INET6_ATON(\(address)), 8), 1, NULL))
            FROM devicecode
            WHERE state = 'pending' AND device_term = \(term) AND expires_at > \(now)
                AND (scopes IS NOT NULL) = \(forGrant)
            """
        ) { (all: try $0.next(Int.self), fromAddress: try $0.next(Int.self)) } ?? (0, 0)
    }

    func insert(_ issued: IssuedCode, in term: Int, scopes: Scopes?, by caller: Caller, at now: Date) throws {
        try database.execute(
            """
            INSERT INTO devicecode (id, secret_hash, code_hash, device_term, scopes, address, user_agent, created_at,
                expires_at, poll_seconds)
            VALUES (\(issued.secret.id), \(issued.secret.hash), \(issued.code.hash), \(term), \(scopes?.description),
                \(caller.address), \(caller.userAgent), \(now), \(issued.expiresAt), \(DeviceLimits.pollSeconds))
            """)
    }

    func find(_ secret: OpaqueToken) throws -> DeviceRequest? {
        try find(where: "d.id = \(secret.id)").flatMap { secret.matches($0.secretHash) ? $0 : nil }
    }

    func find(_ code: UserCode) throws -> DeviceRequest? { try find(where: "d.code_hash = \(code.hash)") }

    /// False if it has been answered already. The write is conditional, so of two answers at once only one counts.
    func answer(_ request: DeviceRequest, _ state: DeviceRequest.State, session: SessionID?) throws -> Bool {
        try database.execute(
            "UPDATE devicecode SET state = \(state), session_id = \(session) WHERE id = \(request.id) AND state = 'pending'"
        ).matchedRows == 1
    }

    /// False if it has been spent there already.
    func spend(_ request: DeviceRequest, on use: DeviceRequest.Use) throws -> Bool {
        try database.execute(
            """
            UPDATE devicecode SET spent_on = CONCAT_WS(',', NULLIF(spent_on, ''), \(use))
            WHERE id = \(request.id) AND NOT FIND_IN_SET(\(use), spent_on)
            """
        ).matchedRows == 1
    }

    /// False if this poll came too soon, and then the next must wait longer. A second is allowed for hosts' clocks.
    func notePoll(of request: DeviceRequest, at now: Date) throws -> Bool {
        let inTime = try database.execute(
            """
            UPDATE devicecode SET polled_at = \(now) WHERE id = \(request.id)
                AND (polled_at IS NULL OR polled_at + INTERVAL poll_seconds SECOND <= \(now + 1))
            """)
        guard inTime.matchedRows == 0 else { return true }
        try database.execute(
            """
            UPDATE devicecode SET polled_at = \(now), poll_seconds = poll_seconds + \(DeviceLimits.pollSeconds)
            WHERE id = \(request.id)
            """)
        return false
    }

    func misses(of id: UserID, at now: Date) throws -> Int {
        try database.value("SELECT misses FROM deviceguess WHERE user_id = \(id) AND expires_at > \(now)") ?? 0
    }

    func setMisses(_ count: Int, of id: UserID, until time: Date) throws {
        try database.execute(
            "REPLACE INTO deviceguess (user_id, misses, expires_at) VALUES (\(id), \(count), \(time))")
    }

    private func find(where condition: SQL) throws -> DeviceRequest? {
        try database.first(
            """
            SELECT d.id, d.secret_hash, d.code_hash, d.device_term, a.id, d.scopes, d.address, d.user_agent,
                d.created_at, d.expires_at, d.state, d.session_id, d.spent_on
            FROM devicecode d STRAIGHT_JOIN app a ON a.device_term = d.device_term WHERE \(condition)
            """
        ) { row in
            DeviceRequest(
                id: try row.next(), secretHash: try row.next(), codeHash: try row.next(), term: try row.next(),
                appID: try row.next(), scopes: try row.next(String?.self).map { Scopes($0.split(separator: " ")) },
                address: try row.next(), userAgent: try row.next(), createdAt: try row.next(),
                expiresAt: try row.next(), state: try row.next(), sessionID: try row.next(),
                spentOn: try row.next(String.self).split(separator: ",").compactMap {
                    DeviceRequest.Use(rawValue: String($0))
                })
        }
    }
}

extension Database {
    var deviceCodes: DeviceCodeStore { DeviceCodeStore(database: self) }
}
