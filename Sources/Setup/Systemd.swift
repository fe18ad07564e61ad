import Posix

/// The machine's service manager.
enum Systemd {
    static var isRunning: Bool { Files.exists("/run/systemd/system") }

    static func isActive(_ unit: String) -> Bool {
        (try? ChildProcess.run(["systemctl", "is-active", "--quiet", unit]).succeeded) == true
    }

    /// Runs `systemctl ACTION UNIT`, where the action may have options.
    static func run(_ action: String..., unit: String) throws {
        let result = try ChildProcess.run(["systemctl"] + action + [unit])
        guard result.succeeded else {
            throw SetupError(
                "systemctl \(action.joined(separator: " ")) \(unit) failed. \(result.output)",
                fix: "Read its log with journalctl -u \(unit), and run this again.")
        }
    }

    static func readUnitsAgain() throws {
        _ = try ChildProcess.run(["systemctl", "daemon-reload"])
    }
}
