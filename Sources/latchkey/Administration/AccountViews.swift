import API
import Accounts
import Administration
import LatchkeyWire
import PasskeyVerifier
import Posix
import Settings

// How accounts are shown: as JSON to scripts, and as tables to people.

extension AccountOverview {
    /// Commands also call the account's id `id`.
    var json: JSON { answer + ["id": account.id.description] }

    var state: String { isDisabled ? "disabled" : "enabled" }
}

extension Account {
    /// For a sentence on a terminal.
    var label: String { (username.map { "\($0) (\(id))" } ?? id.description).printable }
}

extension ChangedAccount {
    /// The account's JSON, with a member for the warnings if there are any. Each warning is also told to the person.
    func reportWarnings() -> JSON {
        var json = overview.json
        if !warnings.isEmpty { json["warnings"] = warnings.map(\.rawValue).json }
        for warning in warnings {
            switch warning {
            case .openedByHelpdesk:
                Console.note(
                    "Warning: a link or invitation from the helpdesk once opened this account, so a member of the "
                        + "helpdesk may hold one of its passkeys. To remove them all and print a new link, run: "
                        + "latchkey users clean-start \(overview.account.id)")
            }
        }
        return json
    }

    func printLink(with settings: Settings) throws {
        guard let link else { return }
        try Console.print("This URL adds a passkey, once, until \(link.expiresAt.readable) UTC:")
        try Console.print(settings.linkURL(of: link))
    }
}

extension AccountDetails {
    func json() throws -> JSON {
        try answer() + ["id": overview.account.id.description, "credo": overview.account.credo]
    }

    func print() throws(SystemError) {
        var profile = Table()
        try profile.print([
            ["Id", overview.account.id.description],
            ["Username", overview.account.username],
            ["Display name", overview.account.displayName],
            ["Given name", overview.account.personalName.given],
            ["Family name", overview.account.personalName.family],
            ["Email", overview.account.email.map { overview.account.isEmailVerified ? $0 : "\($0) (not verified)" }],
            ["External id", overview.account.externalID?.text],
            ["Credo", overview.account.credo],
            ["State", overview.state],
            ["Groups", overview.groups.joined(separator: ",")],
            ["Created (UTC)", overview.createdAt?.readable],
            ["Recovery codes", String(recoveryCodesLeft)],
        ])
        try section(
            "Passkeys", Table("NAME", "SYNCED", "CREATED (UTC)", "LAST USED (UTC)", "ID"),
            rows: passkeys.map {
                [
                    $0.name, $0.backedUp ? "yes" : "no", $0.createdAt.readable, $0.lastUsedAt?.readable,
                    $0.credentialID.base64URL,
                ]
            })
        try section(
            "Sessions", Table("STARTED (UTC)", "LAST SEEN (UTC)", "ADDRESS", "USER AGENT"),
            rows: sessions.map { [$0.createdAt.readable, $0.lastSeenAt.readable, $0.address, $0.userAgent] })
        try section(
            "Apps", Table("NAME", "LAST SIGN-IN (UTC)", "ITS SESSIONS"),
            rows: apps.map { [$0.name, $0.lastSignInAt.readable, $0.stateInWords] })
    }

    private func section(_ title: String, _ table: consuming Table, rows: [[String?]]) throws(SystemError) {
        try Console.print("\n\(title): \(rows.count)")
        if !rows.isEmpty { try table.print(rows) }
    }
}
