import Accounts
import LatchkeyCrypto
import LatchkeyWire
import MariaDB
import PasskeyVerifier

/// Something that only one account can have.
package struct UniqueKey: Hashable {
    package enum Kind: UInt8, CaseIterable {
        case id, username, handle, credential, recoveryCode, email, externalID
    }

    let kind: Kind
    /// As its column holds it. An external id comes after its site's id and a space.
    let value: [UInt8]

    package init(_ kind: Kind, _ value: some Sequence<UInt8>) {
        self.kind = kind
        self.value = Array(value)
    }

    package static func id(_ id: UserID) -> UniqueKey { UniqueKey(.id, id.key.utf8) }
    static func handle(_ bytes: [UInt8]) -> UniqueKey { UniqueKey(.handle, Base64.url(bytes).utf8) }

    var text: String { String(decoding: value, as: UTF8.self) }
    var columnValue: Value {
        switch kind {
        case .recoveryCode: .bytes(value)
        case .externalID: .text(String(decoding: value.drop { $0 != UInt8(ascii: " ") }.dropFirst(), as: UTF8.self))
        default: .text(text)
        }
    }
    var digest: [UInt8] { SHA256.hash([kind.rawValue] + value) }
}

/// An account that is about to be imported, with what it would take.
struct Candidate {
    let record: AccountRecord
    /// What tells that the account is already here: its id, or its external id if the file gave no other.
    let id: UniqueKey
    let uniqueKeys: [UniqueKey]
    /// What would make one user handle mean two accounts: its handle as another's id, or its id as another's handle,
    /// in any of the forms that mean an id.
    let lookalikes: [UniqueKey]

    init(_ record: AccountRecord) {
        let account = record.account
        // The handle of a site's passkey means nothing outside that site, and so takes nothing from anyone.
        let passkeyHandles = account.site == nil ? record.passkeys.map(\.userHandle) : []
        let handles = Set(([record.importedHandle] + passkeyHandles).compactMap(\.self))
        self.record = record
        let externalID = account.externalID.map { UniqueKey(.externalID, "\(account.site.column) \($0.text)".utf8) }
        id = (record.hasRandomID ? externalID : nil) ?? .id(account.id)
        var uniqueKeys = [.id(account.id), externalID, record.uniqueNames.email.map { UniqueKey(.email, $0.utf8) }]
            .compactMap(\.self)
        if let name = record.uniqueNames.username { uniqueKeys.append(UniqueKey(.username, name.utf8)) }
        uniqueKeys += handles.map(UniqueKey.handle)
        uniqueKeys += record.passkeys.map { UniqueKey(.credential, $0.id.base64URL.utf8) }
        self.uniqueKeys = uniqueKeys + record.recoveryCodeHashes.map { UniqueKey(.recoveryCode, $0) }

        let ids = handles.flatMap(UserID.spelled(byHandle:)).map(UniqueKey.id)
        lookalikes = ids + account.id.handles.map(UniqueKey.handle)
    }

    /// Why it cannot be imported beside the `owners` of things, if there is a reason.
    func clash(with owners: [UniqueKey: UserID]) -> String? {
        if let (taken, owner) = uniqueKeys.lazy.compactMap({ thing in owners[thing].map { (thing, $0) } }).first {
            let thing =
                switch taken.kind {
                case .id: "id"
                case .username: "username \"\(record.account.username ?? "")\""
                case .handle: "user handle"
                case .credential: "passkey \(taken.text)"
                case .recoveryCode: "recovery code"
                case .email: "email \(record.account.email ?? "")"
                case .externalID: "external id \"\(record.account.externalID?.text ?? "")\""
                }
            return "The \(thing) already belongs to the account \(owner)."
        }
        return lookalikes.lazy.compactMap { owners[$0] }.first.map {
            "It would share a user handle with the account \($0): the id of one is the handle of the other."
        }
    }
}

extension AccountRecord {
    /// The keys of the names that no other account may have. A site's account has none.
    var uniqueNames: (username: String?, email: String?) {
        account.site == nil ? (account.username.map(Username.key), account.email.map(Email.key)) : (nil, nil)
    }
}

extension Database {
    /// The stored accounts that have any of these.
    func owners(of uniqueKeys: [UniqueKey]) throws -> [UniqueKey: UserID] {
        var owners: [UniqueKey: UserID] = [:]
        for (kind, sought) in Dictionary(grouping: uniqueKeys, by: \.kind) {
            let values: [Value] = sought.map(\.columnValue)
            for (owner, table, column) in kind.columns {
                let value: SQL = kind == .externalID ? "CONCAT(site_id, ' ', \(column))" : column
                let found = try rows(
                    "SELECT CAST(\(value) AS BINARY), \(owner) FROM \(table) WHERE \(column) IN", among: values
                ) { (UniqueKey(kind, try $0.next([UInt8].self)), try $0.next(UserID.self)) }
                owners.merge(found) { first, _ in first }
            }
        }
        return owners
    }
}

extension UniqueKey.Kind {
    /// Where the database holds keys of this kind.
    fileprivate var columns: [(owner: SQL, table: SQL, column: SQL)] {
        switch self {
        case .id: [("id", "user", "id_key")]
        case .username: [("id", "user", "username_key")]
        case .email: [("id", "user", "email_key")]
        case .externalID: [("id", "user", "account_external_id")]
        case .handle:
            [
                ("id", "user", "imported_handle"),
                ("user_id", "usercredential JOIN user ON user.id = user_id AND site_id = ''", "user_handle"),
            ]
        case .credential: [("user_id", "usercredential", "credential_id")]
        case .recoveryCode: [("IFNULL(user_id, 'that an invitation is for')", "usergrant", "secret_hash")]
        }
    }
}
