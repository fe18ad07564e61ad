import Harness
import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

extension DialectTests {
    /// Each client as it is, from sign-up to sign-in.
    @Suite struct Replays {
        @Test(arguments: ScriptedClient.dialects)
        func signsUpAndSignsInAfterAReinstall(_ client: ScriptedClient) throws {
            var device = try ScriptedDevice(client)
            device.name = "Zoë \(device.name)+tag@example.com"
            let signedUp = try device.signUp()
            #expect(try device.owner(ofTokenIn: signedUp) == device.name)
            #expect(signedUp.header("Cache-Control") == "no-store")

            let reinstalled = try device.moved(to: client)
            let signedIn = try reinstalled.signIn()
            #expect(try reinstalled.owner(ofTokenIn: signedIn) == device.name)
            #expect(reinstalled.http.cookies.isEmpty == client.isVapor)
            // Only vapor's tokens work without the cookie that came with them.
            #expect(try device.moved(to: client).owner(ofTokenIn: signedIn) == (client.isVapor ? device.name : nil))
        }

        /// The express app cannot read a handle that is not an integer.
        @Test(arguments: ScriptedClient.allCases, ScriptedClient.allCases)
        func aPasskeySignsInThroughOtherClients(madeBy maker: ScriptedClient, usedBy user: ScriptedClient) throws {
            var device = try ScriptedDevice.signedUp(maker).moved(to: user)
            if user == .express, maker != .express { device.passkey.userHandle = nil }
            #expect(try device.owner(ofTokenIn: device.signIn()) == device.name)
        }

        @Test(arguments: ScriptedClient.dialects)
        func takesWhatOddAuthenticatorsSend(_ client: ScriptedClient) throws {
            var device = try ScriptedDevice(client)
            device.passkey.id += Array(repeating: 0xfe, count: 1023 - device.passkey.id.count)
            device.passkey.key = PrivateKey(.edDSA)
            try device.signUp { draft in
                draft.data.extensions = .object(["credProtect": .integer(2)])
                draft.transports = ["carrier-pigeon"]
            }
            try device.signIn { $0.userHandle = nil }
            try device.signIn { $0.data.flags.subtract([.backupEligible, .backedUp]) }
            // A composed and a decomposed letter, which must reach the hash as they were sent.
            try device.signIn { draft in
                draft.client.text = "{ \"other\": \"\u{e9}e\u{301}\\u00e9\\/\",\n" + draft.client.json.text.dropFirst()
            }
        }

        @Test(arguments: ScriptedClient.dialects)
        func anAbandonedSignUpHoldsNoNameAndOpenCeremoniesAllFinish(_ client: ScriptedClient) throws {
            var device = try ScriptedDevice(client)
            _ = try device.beginSignUp()
            try device.signUp()
            for request in [try device.assertion(), try device.assertion()] { try device.finish(request) }
        }

        @Test(arguments: ScriptedClient.dialects)
        func refusesNamesThatAreTakenOrEmpty(_ client: ScriptedClient) throws {
            let device = try ScriptedDevice.signedUp(client)
            let taken = try device.send(client.script.beginSignUp(as: device.name.uppercased()))
            device.expectRefusal(taken, [.hankoWeb, .hankoIOS].contains(client) ? 400 : 409, "username_taken")
            device.expectRefusal(try device.send(client.script.beginSignUp(as: " ")), 400, "invalid_username")
        }

        @Test(arguments: ScriptedClient.dialects.filter(\.namesUserAtSignIn))
        func anEmptyNameSignsInWhoeverHoldsThePasskey(_ client: ScriptedClient) throws {
            let user = try ScriptedDevice.signedUp(client)
            var nameless = try user.moved(to: client)
            nameless.name = ""
            #expect(try nameless.owner(ofTokenIn: nameless.signIn()) == user.name)
        }

        @Test func vaporListsTheNamedUsersPasskeyAndADecoyForAStranger() throws {
            let device = try ScriptedDevice.signedUp(.vaporIOS)
            let allowed: (String) throws -> [String?] = { name in
                let answer = try device.send(device.client.script.beginSignIn(as: name))
                _ = try device.client.script.readSignIn(answer)
                return answer.json["allowCredentials"]?.array?.map { $0["id"]?.string } ?? []
            }
            #expect(try allowed(device.name) == [device.passkey.base64URLID])
            let decoy = try allowed("stranger")
            #expect(try !decoy.isEmpty && decoy == allowed("stranger"))
        }

        @Test func vaporRefusesAFinishThatNamesAnotherUser() throws {
            var device = try ScriptedDevice.signedUp(.vaporIOS)
            let prompt = try device.beginSignIn()
            device.name = try ScriptedDevice.signedUp(.vaporIOS).name
            device.expectRefusal(try device.send(device.assertion(for: prompt)), 401, "wrong_account")
        }

        @Test func hankoAnswersWithTheCredentialAndItsUser() throws {
            var device = try ScriptedDevice(.hankoIOS)
            let signedUp = try device.signUp()
            let id = String(decoding: device.passkey.userHandle ?? [], as: UTF8.self)
            let user: JSON = ["id": id, "name": device.name, "displayName": device.name]
            let credential: JSON = ["id": device.passkey.base64URLID, "user": user]
            #expect(signedUp.json["credential"] == credential)

            let begun = try device.send(ScriptedRequest("POST", "/authentication_initialize"))
            let signedIn = try device.finish(device.assertion(for: StandardOptions.readRequest(begun)))
            #expect(signedIn.json["credential"] == credential)
        }

        @Test func expressAccountsHaveIDsOfFifteenDigits() throws {
            #expect(try ScriptedDevice(.express).beginSignUp().userID.wholeMatch(of: /[1-9][0-9]{14}/) != nil)
        }

        @Test func apiAnswersWithTheNameAsRegistered() throws {
            var device = try ScriptedDevice.signedUp(.api)
            let registered = device.name
            device.name = registered.lowercased()
            #expect(try device.send(device.assertion()).json["login"]?.string == registered)
        }

        @Test func apiComparesTheIDInsideTheAttestationToo() throws {
            let device = try ScriptedDevice(.api)
            var request = try device.registration()
            request.body?["attestation"]?["id"] = .string("AAAA")
            device.expectRefusal(try device.send(request), 400, "credential_id_mismatch")
        }
    }
}
