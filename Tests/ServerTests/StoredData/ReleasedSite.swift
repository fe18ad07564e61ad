import Harness
import Posix
import Testing

/// A site that the last release has set up and serves: its schema, its settings, its pool and its nginx text.
final class ReleasedSite {
    static let released: String = PastRelease.first.program
    static let today: String = Programs.latchkey

    /// Its own servers are stopped. It lends its port, so that `App(site.stack)` is a client of this site.
    let stack: Stack
    let database: Database
    let tree: NginxTree
    private let configuration: String
    private var pool: ChildProcess?
    private var nginx: ChildProcess?

    init() throws {
        stack = try Stack()
        stack.stopPool()
        stack.nginx.kill()
        database = try DatabaseServer.shared().makeDatabase()
        tree = try NginxTree(in: TemporaryFolder())
        configuration = try tree.root.write(
            "latchkey.env",
            """
            LATCHKEY_RP_ID=localhost
            LATCHKEY_ORIGINS=\(stack.origin)
            LATCHKEY_DATABASE=\(database.url)
            LATCHKEY_LISTEN=\(tree.root.path)/pool.sock
            LATCHKEY_SITE_ROOT=\(tree.root.path)/www
            LATCHKEY_DIALECTS=vapor,hanko,express,api
            LATCHKEY_RATE_LIMIT=0
            LATCHKEY_WORKERS=4
            """)
        try run(Self.released, "migrate").checked()
        try tree.writeSite(try run(Self.released, "nginx").checked())
        try tree.write("snippets/latchkey-gate.conf", try run(Self.released, "nginx", "--part", "gate").checked())
        let echo = Gated.echoServer.replacing("{folder}", with: tree.root.path)
        try tree.write("conf.d/echo.conf", echo)
        let passToEcho = Gated.passToEcho.replacing("{folder}", with: tree.root.path)
        try tree.write("latchkey.d/staff.conf", Gated.location("/staff/", group: "staff", passToEcho))
        try restartNginx()
        try serve(with: Self.released)
    }

    func run(_ program: String, _ words: String..., environment: [String: String] = [:]) throws -> Outcome {
        try Programs.run(command(program, words), environment: environment)
    }

    func command(_ program: String, _ words: [String]) -> [String] {
        [program] + words + ["--config", configuration]
    }

    /// Replaces the running pool.
    func serve(with program: String, environment: [String: String] = [:]) throws {
        pool?.stop()
        let started = try ChildProcess(
            command(program, ["serve"]), environment: Programs.environment(environment),
            output: tree.root.path + "/pool.log")
        pool = started
        let isServing = waitUntil(seconds: 60) { (try? stack.client().get("/?operation=health").status) == 200 }
        try #require(isServing, "\(tree.root.read("pool.log"))")
    }

    func upgrade() throws {
        try run(Self.today, "migrate").checked()
        try serve(with: Self.today)
    }

    func restartNginx() throws {
        nginx?.stop()
        nginx = try tree.start()
    }
}
