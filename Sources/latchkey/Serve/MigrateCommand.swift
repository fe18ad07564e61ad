import Accounts
import Settings

enum MigrateCommand: Command {
    static let name: String = "migrate"
    static let summary: String = "Bring the database's schema up to date"

    static func run(_ arguments: Arguments) throws {
        try migrate(settings: try arguments.settings())
        try Console.print("The schema is at version \(Schema.currentVersion).")
    }

    static func migrate(settings: Settings) throws {
        try Schema(settings.commandDatabase()).migrate { Console.note("Applying \($0.name)") }
    }
}
