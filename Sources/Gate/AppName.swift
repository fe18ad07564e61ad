import Apps
import MariaDB
import Settings

/// How a proxy's configuration names a gated app.
enum AppName {
    case host(String)
    case clientID(String)

    func names(id appID: String, host appHost: String) -> Bool {
        switch self {
        case .host(let host): host == appHost
        case .clientID(let id): id == appID
        }
    }

    /// Refuses unless an app of this name is gated.
    func app(in database: Database) throws -> GatedApp {
        let (found, name): (App?, String) =
            switch self {
            case .host(let host): (try database.apps.find(gatedHost: host), host)
            case .clientID(let id): (try database.apps.find(id: id), id)
            }
        guard let found, let origin = found.settings.gate else { throw GateRefusal.unregisteredHost(name).error }
        return GatedApp(
            id: found.id, name: found.name, groups: found.settings.groups, origin: origin,
            scope: GateScope(host: origin.host, registration: found.registration),
            takesTokens: found.settings.takesTokens)
    }
}

/// What the gate needs to know of an app.
struct GatedApp {
    let id: String
    let name: String
    let groups: [String]
    let origin: WebOrigin
    let scope: GateScope
    let takesTokens: Bool
}

/// What a pass or a code is good for. Their hashes cover it, so that neither opens another host, nor an app that has
/// been removed and added again.
struct GateScope {
    let host: String
    let registration: Int

    var bytes: [UInt8] { Array("\(registration) \(host)".utf8) }
}
