import LatchkeyServer
import LatchkeyWire
import Posix
import Settings
import Setup

enum UpgradeCommand: Command {
    private static let atStart: Option = Option("at-start", help: "For the service, which runs this before the pool")

    static let name: String = "upgrade"
    static let summary: String = "Finish an upgrade that the package could not finish by itself"
    static let options: [Option] = [atStart, .json]
    static let details: String = """
        Checks the settings, refreshes nginx's files, migrates the database and restarts the pool. Installing the
        package runs this. Until the checks pass, the previous release goes on serving.
        """

    static func run(_ arguments: Arguments) throws {
        try arguments.requireTheMachinesOwnInstallation()
        let upgrade = Upgrade(databaseAdministrator: try arguments.databaseAdministrator(), note: Console.note)
        let outcome: Upgrade.Outcome
        do {
            guard !arguments.has(atStart) else { return try upgrade.finishAtStart() }
            outcome = try upgrade.run()
        } catch  where PreviousRelease.isInService {
            throw Failure(
                """
                THE UPGRADE NEEDS YOUR HAND.

                \(error)

                Then run: latchkey upgrade
                Until then the previous release stays in service with its own settings, after a reboot too. Its commands run as:
                  \(PreviousRelease.command)
                """)
        } catch  where PreviousRelease.awaitsRetirement {
            throw Failure(
                """
                THE UPGRADE STOPPED PART OF THE WAY, AND SIGN-IN MAY BE DOWN.

                \(error)

                Put that right now, and run: latchkey upgrade
                The previous release will not start again. The service tries to finish the upgrade whenever it starts.
                """)
        }
        guard !arguments.has(.json) else {
            return try Console.print((["version": Release.version, "state": outcome.rawValue] as JSON).text)
        }
        let state =
            switch outcome {
            case .serving: "is serving."
            case .stopped: "is ready, and not running. Start it with: systemctl enable --now latchkey"
            case .notSetUp: "is installed. Next, run: latchkey setup https://login.example.com"
            }
        try Console.print("Latchkey \(Release.version) \(state)")
    }
}
