import LatchkeyWire

/// Hanko's users, as its Admin API lists them or as its own import and export commands write them.
enum Hanko {
    /// One user in Latchkey's format. `remarks` gets what is left behind.
    static func account(_ user: JSON, remarks: inout [String]) throws(InvalidValue) -> JSON {
        guard user.members != nil else { throw InvalidValue("It is not a JSON object.") }
        let credentials = user["webauthn_credentials"]?.array ?? []
        // A second factor was never enough to sign in with, and must not become so.
        let passkeys = credentials.filter { $0["mfa_only"] == nil || $0["mfa_only"] == .bool(false) }
        if passkeys.count < credentials.count { remarks.append("Keys that are only a second factor are left behind.") }
        if passkeys.isEmpty { remarks.append("Some accounts have no passkey, and will need latchkey link.") }
        if credentials.isEmpty, user["user_id"] != nil {
            remarks.append("The command hanko user export leaves passkeys out. The Admin API's GET /users has them.")
        }
        if user["password"] != nil || user["otp_secret"] != nil || user["otp"] != nil {
            remarks.append("Passwords and one-time-code secrets are left behind.")
        }
        let emails = user["emails"]?.array ?? []
        let email = emails.first { $0["is_primary"] == .bool(true) } ?? emails.first
        // People who have no username sign in to Hanko with their email. Apps trust a username, so it must be verified.
        let verifiedEmail = email?["is_verified"] == .bool(true) ? email?["address"] : nil
        let username = user["username"].map { $0["username"] ?? $0 } ?? verifiedEmail
        let id = user["user_id"] ?? user["id"]
        return [
            "version": TransferLine.version, "id": id, "username": username,
            "displayName": user["name"] ?? username ?? email?["address"],
            "givenName": user["given_name"], "familyName": user["family_name"],
            "email": email?["address"], "emailVerified": email.map { $0["is_verified"] ?? .bool(false) },
            "userHandle": id.flatMap(handle(ofID:)) ?? passkeys.lazy.compactMap(handle(of:)).first,
            "createdAt": time(user["created_at"]), "passkeys": passkeys.map(passkey),
        ]
    }

    private static func passkey(_ credential: JSON) -> JSON {
        [
            "id": credential["id"], "publicKey": credential["public_key"], "name": credential["name"],
            "userHandle": handle(of: credential), "userHandleKnown": handle(of: credential) != nil,
            "signCount": credential["sign_count"],
            "backupEligible": credential["backup_eligible"], "backedUp": credential["backup_state"],
            "aaguid": credential["aaguid"], "transports": credential["transports"],
            "createdAt": time(credential["created_at"]), "lastUsedAt": time(credential["last_used_at"]),
        ]
    }

    /// Hanko registers the 16 bytes of the user's UUID. A passkey that it imported may hold another handle, which its
    /// Admin API does not tell.
    private static func handle(ofID id: JSON) -> String? {
        id.string.flatMap { Hex.decode($0.replacing("-", with: "")) }.flatMap { $0.count == 16 ? Base64.url($0) : nil }
    }

    /// Hanko keeps a handle as text, and only for passkeys that it imported itself.
    private static func handle(of credential: JSON) -> String? {
        credential["user_handle"]?.string.map { Base64.url(Array($0.utf8)) }
    }

    /// Go writes a time that was never set as the year 1.
    private static func time(_ value: JSON?) -> JSON? {
        value?.string?.hasPrefix("0001-") == true ? nil : value
    }
}
