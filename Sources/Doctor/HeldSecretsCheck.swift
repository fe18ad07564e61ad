import Backup
import LatchkeyServer
import Settings

/// Keys and app secrets that a restore has left waiting for the operator.
struct HeldSecretsCheck {
    let settings: Settings

    func findings() -> [Finding] {
        // The database's own check has said what is wrong with it.
        guard let work = try? settings.commandWork() else { return [] }
        return HeldSecrets.Kind.allCases.compactMap { kind in
            guard let names = try? HeldSecrets(work: work).names(of: kind), !names.isEmpty else { return nil }
            return .warning(
                "Since a restore, these \(kind.rawValue) do not work: \(names.joined(separator: ", ")).",
                fix: "Replace each one's secret. If it was never revoked, run latchkey \(kind.rawValue) confirm NAME.")
        }
    }
}
