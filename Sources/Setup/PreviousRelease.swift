import FoundationEssentials
import Posix

/// The program and settings that were in service before an upgrade. The package's `preinst` copies them, and points the
/// service at the copies, so that they serve until the schema is about to change.
package enum PreviousRelease {
    private static let folder: String = "/var/lib/latchkey/previous"
    private static let unitOverride: String = "/etc/systemd/system/latchkey.service.d/previous-release.conf"

    /// The `+` runs the command as root, outside the pool's sandbox.
    private static let finishingOverride: String = """
        # An upgrade is not finished. The service finishes it when it starts, and so does: latchkey upgrade
        [Service]
        ExecStartPre=+/usr/bin/latchkey upgrade --at-start
        TimeoutStartSec=infinity

        """

    /// Whether an upgrade is unfinished.
    package static var awaitsRetirement: Bool { Files.exists(unitOverride) }

    /// Whether it is the release that the service starts.
    package static var isInService: Bool {
        awaitsRetirement && (try? Files.read(unitOverride, limit: 4096)) != Array(finishingOverride.utf8)
    }

    /// How to run one of its commands, which the new program cannot do on the old schema.
    package static let command: String =
        "runuser -u latchkey -- \(folder)/latchkey COMMAND --config \(folder)/latchkey.env"

    /// It cannot start on a newer schema. So from now on the service starts the new release, which finishes the upgrade.
    static func handOver() throws {
        guard isInService else { return }
        let draft = try ScratchFile(prefix: unitOverride + ".")
        try Files.write(Array(finishingOverride.utf8), to: draft.path)
        try draft.replace(unitOverride)
        if Systemd.isRunning { try Systemd.readUnitsAgain() }
    }

    static func retire() throws {
        for path in [unitOverride, folder] where Files.exists(path) { try FileManager.default.removeItem(atPath: path) }
    }
}
