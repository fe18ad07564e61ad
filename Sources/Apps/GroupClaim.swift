import Accounts
import LatchkeyWire

/// A claim that one app is given about the members of a group, such as a role in that app.
package struct GroupClaim: Sendable, Equatable, CustomStringConvertible {
    /// From RFC 7519 §4.1, OpenID Connect Core §2, §5.1 and §5.6.2, the logout specifications and RFC 8693 §4.
    private static let standardNames: Set<String> = [
        "iss", "sub", "aud", "exp", "nbf", "iat", "jti", "auth_time", "nonce", "acr", "amr", "azp", "at_hash", "c_hash",
        "s_hash", "sid", "events", "cnf", "act", "may_act", "scope", "client_id", "sub_jwk", "_claim_names",
        "_claim_sources", "name", "given_name", "family_name", "middle_name", "nickname", "preferred_username",
        "profile", "picture", "website", "email", "email_verified", "gender", "birthdate", "zoneinfo", "locale",
        "phone_number", "phone_number_verified", "address", "updated_at", "groups",
    ]

    /// `*` is every account that is not managed.
    package let group: String
    package let name: String
    package let value: JSON

    package init(group: String, name: String, value: JSON) throws(InvalidValue) {
        let isPlain = name.utf8.allSatisfy { (0x21...0x7e).contains($0) && $0 != UInt8(ascii: "=") }
        guard isPlain, (1...AppLimits.claimNameLength).contains(name.utf8.count) else {
            throw InvalidValue(
                "A claim's name has 1 to \(AppLimits.claimNameLength) ASCII characters, and no space or equals sign.")
        }
        // Some apps read claims without regard to case.
        guard !Self.standardNames.contains(name.asciiLowercased) else {
            throw InvalidValue("\(name) is a standard claim, which cannot be replaced.")
        }
        guard value != .null else { throw InvalidValue("A claim cannot be null. Leave it out instead.") }
        self.group = try GroupName.orEveryone(group)
        self.name = name
        self.value = value
    }

    /// Reads `GROUP:NAME=JSON`, in which the group is percent-encoded.
    package init(_ text: String) throws(InvalidValue) {
        let bytes = Array(text.utf8)
        guard let colon = bytes.firstIndex(of: UInt8(ascii: ":")),
            let equals = bytes[colon...].firstIndex(of: UInt8(ascii: "=")),
            let group = PercentEncoding.decode(bytes[..<colon])
        else { throw InvalidValue("Write it as GROUP:NAME=JSON.") }
        guard let value = try? JSON(parsing: Array(bytes[(equals + 1)...])) else {
            throw InvalidValue(#"Its value must be JSON. Text needs double quotes, as in 'admins:role="admin"'."#)
        }
        try self.init(group: group, name: String(decoding: bytes[(colon + 1)..<equals], as: UTF8.self), value: value)
    }

    package var description: String {
        let encoded = group.unicodeScalars.map { $0 == "%" ? "%25" : $0 == ":" ? "%3A" : String($0) }.joined()
        return "\(encoded):\(name)=\(value.text)"
    }
}

extension [GroupClaim] {
    /// Reads the column `app.claims`.
    package init(column: String?) throws(InvalidValue) {
        self = []
        for line in column?.unicodeScalars.split(separator: "\n") ?? [] { append(try GroupClaim(String(line))) }
    }

    var column: String? { map(\.description).joined(separator: "\n").nonEmpty }

    /// Where several give one name, arrays are joined, and otherwise the first counts.
    package func members(for account: Account, in groups: [String]) -> [JSON.Member] {
        var claims: JSON = [:]
        for claim in self where account.isAdmitted(byAnyOf: [claim.group], asMemberOf: groups) {
            guard let earlier = claims[claim.name] else {
                claims[claim.name] = claim.value
                continue
            }
            guard let items = earlier.array, let more = claim.value.array else { continue }
            claims[claim.name] = .array(items + more.filter { !items.contains($0) })
        }
        return claims.members ?? []
    }
}
