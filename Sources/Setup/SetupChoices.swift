import Addresses
import Glibc
import LatchkeyWire
import Posix
import Settings

/// What an operator has asked `latchkey setup` for.
package struct SetupChoices {
    /// What a new installation gets unless its operator says otherwise.
    package static let recommended: [Key: String] = [
        .accounts: "staff", .adminGroup: "admin", .helpdeskGroup: "helpdesk", .oidc: "true",
    ]

    package let origin: WebOrigin
    /// The settings that options stand for.
    package var values: [Key: String] = [:]
    /// Where nginx listens, if not on the usual ports.
    package var listen: [ListenAddress] = []
    package var email: String?
    /// An account that may change the schema, where the pool's may not and the server is elsewhere.
    package var databaseAdministrator: DatabaseAddress?

    package init(origin: WebOrigin) {
        self.origin = origin
    }
}

/// The settings file, and the lines that setting up adds to it. A file that has an RP ID is never changed.
struct SettingsDraft {
    private static let path: String = SettingsFile.defaultPath

    let settings: Settings
    private let additions: [Key: String]

    init(_ choices: SetupChoices) throws {
        let saved = try SettingValues(file: Self.path, environment: [:]).texts.filter { !$0.value.trimmed.isEmpty }
        let isNew = saved[.rpID] == nil
        let defaults = SetupChoices.recommended.merging([.rpID: choices.origin.host, .origins: "\(choices.origin)"]) {
            $1
        }
        additions = isNew ? defaults.filter { saved[$0.key] == nil }.merging(choices.values) { $1 } : [:]
        let values = saved.merging(additions) { $1 }
        settings = try Settings(SettingValues(values))

        let changeByHand =
            "To change it, edit \(Self.path), run latchkey setup with the URL alone, and restart latchkey."
        guard settings.origins[0] == choices.origin else {
            throw SetupError("This machine is set up for \(settings.origins[0]).", fix: changeByHand)
        }
        if let key = Key.allCases.first(where: { choices.values[$0] != nil && choices.values[$0] != values[$0] }) {
            throw SetupError("This machine is set up with another \(key.name).", fix: changeByHand)
        }
        guard !isNew || choices.origin.isWithin(settings.rpID) && settings.rpID.contains(".") else {
            throw SetupError(
                "Browsers would refuse the RP ID \(settings.rpID) at \(choices.origin).",
                fix: "Use a full domain name, and as the RP ID that host or a parent domain of it that you own.")
        }
    }

    func save() throws {
        guard !additions.isEmpty else { return }
        let old = String(decoding: try Files.read(Self.path, limit: 1 << 20), as: UTF8.self)
        let kept = old.split(separator: "\n", omittingEmptySubsequences: false).filter { line in
            !additions.keys.contains { line.hasPrefix($0.name + "=") }
        }
        let text = kept.joined(separator: "\n") + "\n# Chosen by latchkey setup.\n" + SettingsFile.text(additions)
        let destination = try Files.resolve(Self.path)
        let draft = try ScratchFile(prefix: destination + ".")
        var file = stat()
        try SystemError.check(stat(destination, &file), "read \(destination)")
        try SystemError.check(fchown(draft.descriptor, file.st_uid, file.st_gid), "keep the owner of \(destination)")
        try SystemError.check(fchmod(draft.descriptor, file.st_mode & 0o777), "keep the mode of \(destination)")
        try Files.write(Array(text.utf8), descriptor: draft.descriptor, named: destination)
        try draft.replace(destination)
    }
}
