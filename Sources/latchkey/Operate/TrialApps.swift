import Administration
import Apps
import LatchkeyWire
import NginxSite
import Settings

/// The apps that `latchkey dev --app NAME --upstream URL` gates, each at `NAME.localhost`.
struct TrialApps {
    static let option: Option = Option("app", value: "NAME", help: "Gate an app at NAME.localhost; may be repeated")

    private let apps: [(name: String, block: AppBlock)]

    var blocks: [AppBlock] { apps.map(\.block) }

    init(_ arguments: Arguments, port: Int) throws(UsageError) {
        let (names, upstreams) = (arguments.values(Self.option), try arguments.upstreams())
        guard names.count == upstreams.count else { throw UsageError("Give one --upstream URL for each --app NAME.") }
        do {
            apps = try zip(names, upstreams).map { name, upstream in
                (name, AppBlock(origin: try WebOrigin("http://\(name).localhost:\(port)"), upstream: upstream))
            }
        } catch {
            throw UsageError("--app takes a name that can begin a host, such as wiki.")
        }
    }

    /// An app that is registered already keeps its groups. A new one admits every account.
    func register(under settings: Settings) throws {
        let registry = try AppRegistry(settings.administrator())
        for (name, block) in apps {
            if let known = try registry.all().first(where: { $0.settings.gate?.host == block.origin.host }) {
                if known.settings.gate != block.origin { _ = try registry.update(known.id) { $0.gate = block.origin } }
            } else {
                var app = AppSettings(name: name, groups: ["*"])
                app.gate = block.origin
                _ = try registry.add(app, isPublic: false)
            }
            Console.note("The gated app \(name) is at \(block.origin)/")
        }
    }
}
