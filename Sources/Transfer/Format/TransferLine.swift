import Accounts
import LatchkeyWire
import PasskeyVerifier

/// One line of an import file, whose account and retired ids are each accepted or refused on their own.
struct TransferLine {
    static let version: Int = 1
    private static let accountMembers: [String] = [
        "id", "username", "displayName", "credo", "createdAt", "disabled", "groups", "userHandle", "passkeys",
        "recoveryCodeHashes", "email", "emailVerified", "externalId", "lastUsedAt", "openedByHelpdeskAt", "givenName",
        "familyName", "app",
    ]
    /// Older exports hold `accessAddedAt`, which means nothing now.
    private static let members: [String] = accountMembers + ["version", "retired", "exportedLines", "accessAddedAt"]

    private let fields: Fields
    private let holdsAccount: Bool
    /// Whether `latchkey export` wrote the line, so that nothing in it is a guess.
    private let isExported: Bool
    private let ids: IDSpelling?
    private let trustsEmails: Bool
    let retired: RetiredIDs?
    /// On the first line of an export: how many lines it has.
    let exportedLines: Int?
    /// Whether `email` held something other than an address.
    private(set) var ignoresEmail: Bool = false
    /// The id that the line gave, if the account had to be given another.
    private(set) var replacedID: String?

    init(_ json: JSON, ids: IDSpelling?, trustingEmails: Bool) throws(InvalidValue) {
        trustsEmails = trustingEmails
        isExported = ["credo", "userHandle", "recoveryCodeHashes"].allSatisfy { name in
            json.members?.contains { $0.name == name } == true
        }
        self.ids = ids ?? (isExported ? .base64 : nil)
        if let stated = json["version"], stated.wholeNumber != Self.version {
            throw InvalidValue(
                "version is \(stated.text.clipped(to: 20)), and this Latchkey reads only \(Self.version).")
        }
        fields = try Fields(json, at: "", known: Self.members)
        guard json["version"] != nil else {
            throw InvalidValue("version is missing. Add \"version\": \(Self.version).")
        }
        retired = try json["retired"].map { retired throws(InvalidValue) in try RetiredIDs(retired, ids: ids) }
        exportedLines = try fields.number("exportedLines", upTo: Int(UInt32.max))
        holdsAccount = retired == nil || Self.accountMembers.contains { json[$0] != nil }
    }

    mutating func readAccount(choosing sites: SiteChoice) throws(InvalidValue) -> AccountRecord? {
        guard holdsAccount else { return nil }
        var externalID = try externalID("externalId")
        let site = try sites.site(namedBy: fields.text("app", limit: 200), isManaged: externalID != nil)
        if site != nil, externalID == nil { externalID = try fields.required("externalId", self.externalID("id")) }
        // Ids and user handles from elsewhere are unique only within their site, so the account gets its own.
        let isMovingIn = site != nil && !isExported
        var (id, handle, isRandom): (UserID, [UInt8]?, Bool) = (.random(), nil, true)
        if !isMovingIn { (id, handle, isRandom) = try identifiers(isManaged: externalID != nil) }
        var passkeys = try passkeys()
        if isMovingIn, let stated = try fields.userHandle(isBase64: ids == .base64) {
            for index in passkeys.indices where passkeys[index].userHandle == nil {
                passkeys[index].userHandle = stated
            }
        }
        let codes = try fields.hashes("recoveryCodeHashes", limit: Limits.recoveryCodes)
        let username = try username()
        var account = Account(
            id: id, username: username,
            displayName: try fields.text("displayName", limit: Limits.profileTextLength) ?? username
                ?? Account.defaultDisplayName,
            credo: try fields.text("credo", limit: Limits.profileTextLength) ?? "")
        account.externalID = externalID
        account.site = site
        account.email = try email()
        account.isEmailVerified = try (fields.flag("emailVerified") ?? trustsEmails) && account.email != nil
        account.personalName.given = try fields.text("givenName", limit: Limits.profileTextLength)?.nonEmpty
        account.personalName.family = try fields.text("familyName", limit: Limits.profileTextLength)?.nonEmpty
        let typed = try fields.list("groups", of: "strings", limit: Limits.groupsPerAccount, \.string) ?? []
        let groups = Set(try typed.map(GroupName.init).map(\.text))
        guard GroupName.fitOneAccount(groups) else { throw InvalidValue("The names in groups are too long in all.") }
        return AccountRecord(
            account: account, createdAt: try fields.time("createdAt"), isDisabled: try fields.flag("disabled") ?? false,
            importedHandle: handle, groups: Array(groups), passkeys: passkeys,
            recoveryCodeHashes: site == nil ? Array(codes) : [],
            lastUsedAt: try fields.time("lastUsedAt"), openedByHelpdeskAt: try fields.time("openedByHelpdeskAt"),
            hasRandomID: isRandom)
    }

    /// An id that has to be replaced lives on as the account's handle, since the old server may have registered it.
    private mutating func identifiers(isManaged: Bool) throws(InvalidValue) -> (
        UserID, importedHandle: [UInt8]?, isRandom: Bool
    ) {
        let given = try fields.identifier("id")
        let statedHandle = try fields.userHandle(isBase64: ids == .base64)
        if isManaged, given == nil { return (.random(), statedHandle, true) }
        let source = try fields.required("id", given.map { Array($0.utf8) } ?? statedHandle)
        let (id, handle) = (UserID(foreign: source), statedHandle ?? source)
        if id.handle != source { replacedID = given }
        return (id, handle != id.handle && UserID.handleLengths.contains(handle.count) ? handle : nil, false)
    }

    private func externalID(_ name: String) throws(InvalidValue) -> ExternalID? {
        try fields.identifier(name).flatMap { try? ExternalID($0) }
    }

    /// Other servers' email columns hold all sorts of placeholders, and none of those is worth losing an account for.
    private mutating func email() throws(InvalidValue) -> String? {
        guard let text = try fields.text("email")?.nonEmpty else { return nil }
        let email = try? Email(text)
        ignoresEmail = email == nil
        return email?.text
    }

    private func username() throws(InvalidValue) -> String? {
        guard let text = try fields.text("username"), !text.isEmpty else { return nil }
        do {
            return try Username(text).text
        } catch {
            throw fields.problem("username", "cannot be used. \(error)")
        }
    }

    private func passkeys() throws(InvalidValue) -> [PasskeyRecord] {
        let objects = try fields.list("passkeys", of: "objects", limit: Limits.passkeysAfterRecovery) { $0 }
        let handleIsKnown = try fields.text("userHandle") != nil || isExported
        var passkeys: [PasskeyRecord] = []
        for (index, object) in try fields.required("passkeys", objects).enumerated() {
            let fields = try Fields(object, at: "passkeys[\(index)].", known: PasskeyRecord.members)
            let passkey = try PasskeyRecord(fields, ids: ids, handleIsKnown: handleIsKnown)
            guard !passkeys.contains(where: { $0.id == passkey.id }) else {
                throw fields.problem("id", "repeats that of an earlier passkey.")
            }
            passkeys.append(passkey)
        }
        return passkeys
    }
}
