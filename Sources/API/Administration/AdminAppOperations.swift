import Accounts
import Administration
import Apps
import Endpoints
import LatchkeyWire
import MariaDB
import OpenIDConnect
import Settings

/// What `latchkey apps` does, for the pages and for keys.
enum AdminAppOperations {
    struct AppRequest: Decodable {
        let clientId: String
    }

    /// Only checks the arguments' names. The registry reads them as an app's description.
    struct DescribingRequest: Decodable {
        private struct Member: CodingKey {
            let stringValue: String
            var intValue: Int? { nil }

            init?(stringValue: String) {
                guard AppsFile.memberNames.contains(stringValue) else { return nil }
                self.stringValue = stringValue
            }

            init?(intValue: Int) { nil }
        }

        init(from decoder: any Decoder) throws { _ = try decoder.container(keyedBy: Member.self) }
    }

    private static let failuresListed: Int = 5

    /// What a failed request held is for administrators only.
    static func read(_ context: RequestContext, _ administrator: Administrator, _ request: AppRequest) throws -> JSON {
        let app = try administrator.database.apps.app(request.clientId)
        let failures =
            administrator.role == .admin ? try AppRegistry(administrator).failures(of: app, limit: failuresListed) : []
        return answer(app, context.settings) + ["failures": failures]
    }

    static func add(_ context: RequestContext, _ administrator: Administrator, _: DescribingRequest) throws -> JSON {
        let declared = try DeclaredApp(new: context.arguments.all)
        let (app, secret) = try change(by: administrator) { try $0.add(declared) }
        return answer(app, context.settings) + ["clientSecret": secret]
    }

    static func update(_ context: RequestContext, _ administrator: Administrator, _: DescribingRequest) throws -> JSON {
        let reference = try context.arguments.requiredText("clientId")
        let app = try change(by: administrator) { try $0.update(reference, describedBy: context.arguments.all) }
        return answer(app, context.settings)
    }

    static func remove(_: RequestContext, _ administrator: Administrator, _ request: AppRequest) throws -> JSON {
        _ = try change(by: administrator) { try $0.remove(request.clientId) }
        return [:]
    }

    static func newSecret(_ context: RequestContext, _ administrator: Administrator, _ request: AppRequest) throws
        -> JSON
    {
        let (app, secret) = try change(by: administrator) { try $0.replaceSecret(of: request.clientId) }
        return answer(app, context.settings) + ["clientSecret": secret]
    }

    private static func change<Result>(by administrator: Administrator, _ body: (AppRegistry) throws -> Result) throws
        -> Result
    {
        try administrator.transaction(using: [.changeApps]) { try body(try AppRegistry(administrator)) }
    }

    /// The app, with what to paste into it or into its proxy.
    private static func answer(_ app: App, _ settings: Settings) -> JSON {
        let issuer = app.settings.isOpenID ? Issuer(settings) : nil
        return app.json + [
            "issuer": issuer?.description, "discovery": issuer?.url(.discovery),
            "forwardAuth": app.forwardAuthURL(under: settings),
            "admitsStrangers": app.strangerWarning(under: settings) != nil,
        ]
    }
}
