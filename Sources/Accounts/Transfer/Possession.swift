import Cryptography
import MariaDB
import PasskeyVerifier
import WireFormats

/// Something that only one account can have.
struct Possession: Hashable {
    enum Kind: UInt8, CaseIterable {
        case id, username, handle, credential, recoveryCode
    }

    let kind: Kind
    /// As its column holds it.
    let value: [UInt8]

    init(_ kind: Kind, _ value: some Sequence<UInt8>) {
        self.kind = kind
        self.value = Array(value)
    }

    static func id(_ id: UserID) -> Possession { Possession(.id, id.key.utf8) }
    static func handle(_ bytes: [UInt8]) -> Possession { Possession(.handle, Base64.url(bytes).utf8) }

    var text: String { String(decoding: value, as: UTF8.self) }
    var digest: [UInt8] { SHA256.hash([kind.rawValue] + value) }
}

/// An account that is about to be imported, with what it would take.
struct Candidate {
    let record: AccountRecord
    let id: Possession
    let possessions: [Possession]
    /// What would make one user handle mean two accounts: its handle as another's id, or its id as another's handle,
    /// plain or as the base64url text that some apps register.
    let lookalikes: [Possession]

    init(_ record: AccountRecord) {
        let (account, handle) = (record.account, record.importedHandle)
        self.record = record
        id = .id(account.id)
        var possessions = [id]
        if let name = account.username { possessions.append(Possession(.username, Username.key(of: name).utf8)) }
        if let handle { possessions.append(.handle(handle)) }
        possessions += record.passkeys.map { Possession(.credential, $0.id.base64URL.utf8) }
        self.possessions = possessions + record.recoveryCodeHashes.map { Possession(.recoveryCode, $0) }

        let text = handle.flatMap { String(validatingUTF8Bytes: $0[...]) }
        let decoded = text.flatMap(Base64.decode).flatMap { String(validatingUTF8Bytes: $0[...]) }
        let ids: [Possession] = [text, decoded].compactMap { $0 }.map { .id(UserID(stored: $0)) }
        lookalikes = ids + [.handle(account.id.handle), .handle(Array(Base64.url(account.id.handle).utf8))]
    }

    /// Why it cannot be imported beside the `owners` of things, if there is a reason.
    func clash(with owners: [Possession: UserID]) -> String? {
        if let (taken, owner) = possessions.lazy.compactMap({ thing in owners[thing].map { (thing, $0) } }).first {
            let thing =
                switch taken.kind {
                case .id: "id"
                case .username: "username \"\(record.account.username ?? "")\""
                case .handle: "user handle"
                case .credential: "passkey \(taken.text)"
                case .recoveryCode: "recovery code"
                }
            return "The \(thing) already belongs to the account \(owner)."
        }
        return lookalikes.lazy.compactMap { owners[$0] }.first.map {
            "It would share a user handle with the account \($0): the id of one is the handle of the other."
        }
    }
}

extension Database {
    /// The stored accounts that have any of these.
    func owners(of possessions: [Possession]) throws -> [Possession: UserID] {
        var owners: [Possession: UserID] = [:]
        for (kind, sought) in Dictionary(grouping: possessions, by: \.kind) {
            let (owner, table, column): (SQL, SQL, SQL) =
                switch kind {
                case .id: ("id", "user", "id_key")
                case .username: ("id", "user", "username_key")
                case .handle: ("id", "user", "imported_handle")
                case .credential: ("user_id", "usercredential", "credential_id")
                case .recoveryCode: ("IFNULL(user_id, 'that an invitation is for')", "usergrant", "secret_hash")
                }
            let values: [Value] = sought.map { kind == .recoveryCode ? .bytes($0.value) : .text($0.text) }
            let found = try rows(
                "SELECT CAST(\(column) AS BINARY), \(owner) FROM \(table) WHERE \(column) IN", among: values
            ) { (Possession(kind, try $0.next([UInt8].self)), try $0.next(UserID.self)) }
            owners.merge(found) { first, _ in first }
        }
        return owners
    }
}
