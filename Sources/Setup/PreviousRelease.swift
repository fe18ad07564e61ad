import FoundationEssentials
import Posix

/// The program and settings that were in service before an upgrade. The package's `preinst` copies them, and points the
/// service at the copies, so that they serve until the upgrade is finished.
package enum PreviousRelease {
    private static let folder: String = "/var/lib/latchkey/previous"
    private static let unitOverride: String = "/etc/systemd/system/latchkey.service.d/previous-release.conf"

    package static var isInService: Bool { Files.exists(unitOverride) }

    /// How to run one of its commands, which the new program cannot do on the old schema.
    package static let command: String =
        "runuser -u latchkey -- \(folder)/latchkey COMMAND --config \(folder)/latchkey.env"

    static func retire() throws {
        for path in [unitOverride, folder] where Files.exists(path) { try FileManager.default.removeItem(atPath: path) }
        if Systemd.isRunning { try Systemd.readUnitsAgain() }
    }
}
