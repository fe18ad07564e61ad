import FoundationEssentials
import Glibc
import Inspection
import LatchkeyWire
import Posix

enum InspectCommand: Command {
    static let name: String = "inspect"
    static let summary: String = "Verify one response offline and explain it"
    static let operands: String = "FILE"
    static let options: [Option] = [.json]
    static let details: String = """
        FILE, or - for standard input, is a JSON object. Binary values are base64url.

          ceremony              "registration" or "authentication"
          rpId, origin          what the relying party expects
          challenge             the challenge that it issued
          credential            the response, as the credential's toJSON() gives it
          publicKey, signCount  for authentication: the stored COSE key and counter
          roots, at             optional: PEM roots that the chain must reach, and the UTC time to judge it at
          crossOrigin, topOrigin, userVerification, userHandle, backupEligible
                                optional: see docs/reference/verification.md

        Exit status: 0 accepted, 1 refused, 2 if the file is unusable. No settings are read.
        """

    private static let sizeLimit: Int = 4 * 1024 * 1024

    static func run(_ arguments: Arguments) throws {
        let inspection = Inspection(try readCase(at: arguments.onlyOperand(operands)))
        try Console.print(arguments.has(.json) ? inspection.json.text : inspection.report.joined(separator: "\n"))
        if inspection.failure != nil { throw ExitStatus.failed }
    }

    private static func readCase(at path: String) throws(UsageError) -> InspectionCase {
        let name = path == "-" ? "standard input" : path
        do {
            let bytes =
                try path == "-"
                ? Files.read(descriptor: STDIN_FILENO, named: name, limit: sizeLimit)
                : Files.read(path, limit: sizeLimit)
            return try InspectionCase(json: JSON(parsing: bytes), now: Date())
        } catch let error as JSONError {
            throw UsageError("\(name) is not JSON: \(error).")
        } catch let error as InvalidValue {
            throw UsageError("\(name) is not a case: \(error) See latchkey inspect --help.")
        } catch {
            throw UsageError("\(error)")
        }
    }
}
