import Accounts
import FoundationEssentials
import LatchkeyCrypto
import LatchkeyWire
import PasskeyVerifier

/// An account as it travels between servers: all that decides its access, and no session.
/// docs/reference/export-format.md describes its JSON.
struct AccountRecord {
    var account: Account
    var createdAt: Date?
    var isDisabled: Bool
    var importedHandle: [UInt8]?
    var groups: [String] = []
    var passkeys: [PasskeyRecord] = []
    var recoveryCodeHashes: [[UInt8]] = []
    /// Of passkeys that have been removed.
    var lastUsedAt: Date?
    var openedByHelpdeskAt: Date?
    /// True for a managed account whose line gave only its external id.
    var hasRandomID: Bool = false

    /// A line of an export. It calls a site by its name, because another server gives the site another client id.
    func line(naming sites: [SiteID: String]) -> JSON {
        var line = json
        line["app"] = account.site.map { (sites[$0] ?? "\($0.text) (removed)").json }
        return line
    }

    private var json: JSON {
        var line: JSON = [
            "version": TransferLine.version, "id": account.id.description, "username": account.username,
            "displayName": account.displayName, "credo": account.credo, "createdAt": createdAt, "disabled": isDisabled,
            "groups": groups.sorted(), "userHandle": importedHandle.map(Base64.url), "passkeys": passkeys.map(\.json),
            "recoveryCodeHashes": recoveryCodeHashes.map(Hex.encode).sorted(), "email": account.email,
            "emailVerified": account.isEmailVerified, "externalId": account.externalID?.text, "app": account.site?.text,
            "lastUsedAt": lastUsedAt,
            "openedByHelpdeskAt": openedByHelpdeskAt,
        ]
        line["givenName"] = account.personalName.given?.json
        line["familyName"] = account.personalName.family?.json
        return line
    }

    /// What two records of one account must agree on. It leaves out what signing in changes, so that an import can
    /// be run again on a server that is in use.
    var identity: JSON {
        var identity = json
        for time in ["createdAt", "lastUsedAt", "openedByHelpdeskAt"] { identity[time] = nil }
        if hasRandomID { identity["id"] = nil }
        identity["passkeys"] = passkeys.map { "\($0.id.base64URL) \($0.publicKey)" }.sorted().json
        if !passkeys.isEmpty {
            identity["userHandle"] =
                Set(passkeys.map { ($0.userHandle ?? importedHandle).map(Base64.url) ?? "" }).sorted().json
        }
        return identity
    }

    var passkeyHashesIfIDIsRandom: [[UInt8]] { hasRandomID ? passkeys.map { SHA256.hash($0.id.bytes) } : [] }

    /// The user handle that a device is expected to hold for one of the account's passkeys.
    func handle(of passkey: PasskeyRecord) -> [UInt8] {
        passkey.userHandle ?? importedHandle ?? account.id.handle
    }
}

struct PasskeyRecord {
    let id: CredentialID
    /// The COSE key as base64url.
    let publicKey: String
    let algorithm: String?
    let name: String
    let signCount: UInt32
    let userVerified: Bool?
    let backupEligible: Bool?
    let backedUp: Bool?
    let aaguid: String?
    let attestationFormat: String?
    let attestationTrusted: Bool
    let transports: [String]
    let createdAt: Date?
    let lastUsedAt: Date?
    let useCount: Int
    /// Only if the passkey has one of its own.
    var userHandle: [UInt8]?
    /// False if the old server never stored it.
    let isHandleKnown: Bool

    var json: JSON {
        [
            "id": id.base64URL, "publicKey": publicKey, "algorithm": algorithm, "name": name,
            "signCount": Int(signCount), "userVerified": userVerified, "backupEligible": backupEligible,
            "backedUp": backedUp, "aaguid": aaguid, "attestationFormat": attestationFormat,
            "attestationTrusted": attestationTrusted, "transports": transports, "createdAt": createdAt,
            "lastUsedAt": lastUsedAt, "useCount": useCount, "userHandle": userHandle.map(Base64.url),
            "userHandleKnown": isHandleKnown,
        ]
    }
}
