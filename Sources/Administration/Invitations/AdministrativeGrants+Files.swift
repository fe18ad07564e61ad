import Accounts
import FoundationEssentials
import LatchkeyWire

/// An invitation at the one time that its secret is known.
package struct NewInvitation {
    package let id: Int
    package let invitee: Invitee
    package let grant: IssuedGrant
}

extension AdministrativeGrants {
    /// The file's rows, each with whatever would keep it from being invited.
    package func preview(_ file: PeopleFile) throws -> [PeopleFile.Entry] {
        try administrator.require(.grant)
        var check = try InviteeCheck(in: work)
        var entries = file.entries
        for (index, entry) in file.entries.enumerated() where entry.problem == nil {
            do {
                for power in entry.invitee.powers { try administrator.require(power) }
                try check.check(entry.invitee, inRow: entry.row)
            } catch let problem as any ExplainedError {
                entries[index].problem = problem
            }
        }
        return entries
    }

    /// Invites everyone in the file, or nobody.
    package func invite(_ file: PeopleFile, for life: TimeInterval?) throws -> [NewInvitation] {
        try administrator.transaction(using: file.entries.flatMap(\.invitee.powers)) {
            let problems = try preview(file).compactMap { entry in entry.problem.map { "Row \(entry.row): \($0)" } }
            guard problems.isEmpty else { throw InvitationError.badRows(problems) }
            return try file.entries.map { try insert($0.invitee, for: life) }
        }
    }
}
