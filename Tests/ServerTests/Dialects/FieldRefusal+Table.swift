import Harness
import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator

extension FieldRefusal {
    /// The one table, as pairs of a fault and a client.
    static let table: [(FieldRefusal, ScriptedClient)] =
        [wrongPerson, takenOver, wrongChallenge, wrongPlace, wrongFlags, wrongKey, wrongEncoding]
        .joined().flatMap { refusal in refusal.clients.map { (refusal, $0) } }

    private static let wrongPerson: [FieldRefusal] = [
        FieldRefusal("another's passkey for the named user", 401, "wrong_account") { user in
            var intruder = try ScriptedDevice.signedUp(user.client)
            intruder.name = user.name
            return try intruder.send(intruder.assertion())
        }.only(where: \.namesUserAtSignIn),
        FieldRefusal("begun as one user and finished as the passkey's owner", 401, "wrong_account") { user in
            let intruder = try ScriptedDevice.signedUp(user.client)
            let begun = try intruder.send(user.client.script.beginSignIn(as: user.name))
            return try intruder.send(intruder.assertion(for: user.client.script.readSignIn(begun)))
        }.only(where: \.namesUserAtSignIn),
        FieldRefusal("a passkey for a named user who has none", 401, "wrong_account") { user in
            var intruder = user
            let victim = try ScriptedDevice.signedUp(user.client)
            try user.stack.sql("DELETE FROM usercredential WHERE credential_id = '\(victim.passkey.base64URLID)'")
            intruder.name = victim.name
            return try intruder.send(intruder.assertion())
        }.only(where: \.namesUserAtSignIn),
        FieldRefusal("a passkey for a name that has no account", 401, "wrong_account") { user in
            var intruder = user
            intruder.name += "-not"
            return try intruder.send(intruder.assertion())
        }.only(where: \.namesUserAtSignIn),
        FieldRefusal("a user handle that names someone else", 401, "user_handle_mismatch") { user in
            let victim = try ScriptedDevice.signedUp(user.client)
            return try user.send(user.assertion { $0.userHandle = victim.passkey.userHandle })
        },
        FieldRefusal("sign-in: id and rawId differ", 401, "credential_id_mismatch") { user in
            try user.send(user.assertion().replacing("rawId", with: "AAAA"))
        }.only { $0 != .express },
        FieldRefusal("sign-up: id and rawId differ", 400, "credential_id_mismatch") { user in
            let newcomer = try ScriptedDevice(user.client)
            return try newcomer.send(newcomer.registration().replacing("rawId", with: "AAAA"))
        }.only { $0 != .express },
        signUp("the id is not the attested one", "credential_id_mismatch") { $0.id.reverse() },
        signIn("another key's signature", "bad_signature") { $0.key = PrivateKey() },
    ]

    private static let takenOver: [FieldRefusal] = [
        FieldRefusal("a credential id that exists", 409, "credential_taken") { user in
            var intruder = try ScriptedDevice(user.client)
            intruder.passkey.id = user.passkey.id
            return try intruder.send(intruder.registration())
        },
        FieldRefusal("a sign-up finished under another user's id", 400, "wrong_account") { user in
            let intruder = try ScriptedDevice(user.client)
            var prompt = try intruder.beginSignUp()
            prompt.userID = try user.stack.sql("SELECT id FROM user WHERE username = '\(user.name)'")[0][0]
            return try intruder.send(intruder.registration(for: prompt))
        }.only { $0.isVapor || $0 == .operations },
        FieldRefusal("the second of two sign-ups for one name", 409, "username_taken") { user in
            var (first, second) = (try ScriptedDevice(user.client), try ScriptedDevice(user.client))
            second.name = first.name
            let late = try second.registration()
            try first.signUp()
            return try second.send(late)
        },
    ]

    private static let wrongChallenge: [FieldRefusal] =
        [
            FieldRefusal("sign-up: sent twice", 400, "challenge_used") { user in
                let newcomer = try ScriptedDevice(user.client)
                let request = try newcomer.registration()
                try newcomer.finish(request)
                return try newcomer.send(request)
            },
            FieldRefusal("sign-in: sent twice", 401, "challenge_used", ifNamed: "wrong_account") { user in
                let request = try user.assertion()
                try user.finish(request)
                return try user.send(request)
            },
            FieldRefusal("sign-up: another client's challenge", 400, "challenge_invalid") { user in
                try user.send(ScriptedDevice(user.client).registration())
            }.only { !$0.isVapor },
            FieldRefusal("sign-in: another client's challenge", 401, "challenge_invalid") { user in
                try user.send(user.moved(to: user.client).assertion())
            }.only { !$0.isVapor },
            FieldRefusal("sign-up: a sign-in's challenge", 400, "challenge_invalid") { user in
                let newcomer = try ScriptedDevice(user.client)
                return try newcomer.send(newcomer.registration(for: newcomer.beginSignIn()))
            },
            FieldRefusal("sign-in: a sign-up's challenge", 401, "challenge_invalid") { user in
                var newcomer = user
                newcomer.name += "-new"
                return try user.send(user.assertion(for: newcomer.beginSignUp()))
            },
            signUp("a sign-in's client data", "type_mismatch") { $0.client.type = "webauthn.get" },
            signIn("a sign-up's client data", "type_mismatch") { $0.client.type = "webauthn.create" },
        ] + either("a challenge that was never issued", "challenge_invalid") { client, _ in client.challenge[30] ^= 1 }

    private static let wrongPlace: [FieldRefusal] = Array(
        [
            either("an origin that begins with ours", "origin_mismatch") { client, _ in client.origin += ".example" },
            either("an origin that ends with ours", "origin_mismatch") { client, _ in
                client.origin = "https://a.localhost"
            },
            either("another scheme", "origin_mismatch") { client, _ in client.origin = "http://localhost" },
            either("another port", "origin_mismatch") { client, _ in client.origin = "https://localhost:8443" },
            either("a cross-origin frame", "cross_origin_not_allowed") { client, _ in client.crossOrigin = true },
            either("a frame in an unlisted page", "top_origin_mismatch") { client, _ in
                (client.crossOrigin, client.topOrigin) = (true, "https://example.org")
            },
            either("another RP ID", "rp_id_mismatch") { _, data in data.rpID = "example.org" },
        ].joined())

    private static let wrongFlags: [FieldRefusal] = Array(
        [
            either("UP=0", "user_not_present") { _, data in data.flags.remove(.userPresent) },
            either("UV=0", "user_not_verified") { _, data in data.flags.remove(.userVerified) },
            either("BS=1 with BE=0", "invalid_backup_state") { _, data in data.flags.remove(.backupEligible) },
        ].joined())

    private static let wrongKey: [FieldRefusal] = [
        FieldRefusal("a device-bound key whose counter does not rise", 401, "counter_regressed") { user in
            var device = try ScriptedDevice(user.client)
            (device.passkey.flags, device.passkey.signCount) = ([.userPresent, .userVerified], 5)
            try device.signUp()
            try device.signIn { $0.data.signCount = 6 }
            return try device.send(device.assertion { $0.data.signCount = 6 })
        },
        signUp("an algorithm that was not offered", "algorithm_not_allowed") {
            $0.data.credential?.publicKey = PrivateKey(.es384).cose
        },
        signUp("an algorithm for another type of key", "invalid_public_key") {
            $0.data.credential?.publicKey.set(.integer(3), to: .integer(COSEAlgorithm.rs256.rawValue))
        },
        signUp("an algorithm for another curve", "invalid_public_key") {
            $0.data.credential?.publicKey.set(.integer(-1), to: .integer(2))
        },
        signUp("a point that is not on the curve", "invalid_public_key") {
            $0.data.credential?.publicKey.set(.integer(-3), to: .bytes(Array(repeating: 1, count: 32)))
        },
    ]

    private static let wrongEncoding: [FieldRefusal] = Array(
        [
            either("a duplicate CBOR key", "malformed_authenticator_data") { _, data in
                data.extensions = .object(["credProtect": .integer(1), "credProtect": .integer(2)])
            },
            either("trailing bytes", "malformed_authenticator_data") { _, data in data.trailing = [0] },
            either("a length beyond the input", "malformed_authenticator_data") { _, data in
                data.extensions = .object(["credBlob": .opaque([0x5a, 0xff, 0xff, 0xff, 0xff])])
            },
        ].joined())
}
