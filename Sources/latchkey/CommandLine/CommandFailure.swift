import Accounts
import Administration
import LatchkeyWire
import MariaDB
import Settings

/// Any error, as the person or script that ran a command is told of it. docs/reference/commands.md lists the codes.
struct CommandFailure {
    let message: String
    /// A stable name for the cause.
    let code: String
    let status: ExitStatus

    init(_ error: any Error) {
        message = (error as? AdministrationError)?.advice ?? "\(error)"
        (code, status) =
            switch error {
            case is UsageError, is InvalidValue: ("usage", .wrongUsage)
            case is SettingsError: ("invalid_settings", .wrongUsage)
            case let refusal as Refusal: (refusal.code, refusal.isMalformed ? .wrongUsage : .failed)
            case let error as any ExplainedError: (error.code, .failed)
            case let error as DatabaseError where error.kind == .outcomeUnknown: ("outcome_unknown", .failed)
            case let error as DatabaseError where error.isOutage || error.kind == .conflict: ("unavailable", .failed)
            case is SchemaError: ("schema_mismatch", .failed)
            default: ("failed", .failed)
            }
    }

    var json: JSON { ["error": message, "code": code] }
}
