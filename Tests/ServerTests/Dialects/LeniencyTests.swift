import Harness
import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

extension DialectTests {
    /// What one dialect forgives, no other does.
    @Suite struct Leniencies {
        /// The Android app is left out where its own rewriting would hide the one under test.
        private static let verbatim: [ScriptedClient] = ScriptedClient.allCases.filter { $0 != .vaporAndroid }

        @Test(arguments: ScriptedClient.allCases)
        func onlyVaporAndExpressTakeTheChallengesText(_ client: ScriptedClient) throws {
            let device = try ScriptedDevice.signedUp(client)
            if client.isVapor || client == .express {
                // Their scripts sign the text, so what remains to be seen is that the bytes will do too.
                let bytes = try String(decoding: device.beginSignIn().challenge, as: UTF8.self).decodedAsBase64URL()
                try device.finish(device.assertion(for: Prompt(challenge: bytes)))
            } else {
                let request = try device.assertion { $0.client.challenge = Array(Base64.url($0.client.challenge).utf8) }
                device.expectRefusal(try device.send(request), 401, "challenge_invalid")
            }
        }

        @Test func aChallengeIsSpentInBothItsSpellings() throws {
            var device = try ScriptedDevice.signedUp(.vaporIOS)
            device.name = ""
            let text = try device.beginSignIn()
            let bytes = Prompt(challenge: try String(decoding: text.challenge, as: UTF8.self).decodedAsBase64URL())
            try device.finish(device.assertion(for: text))
            device.expectRefusal(try device.send(device.assertion(for: bytes)), 401, "challenge_used")
        }

        @Test(arguments: verbatim, [AuthenticatorData.Flags.attestedCredentialData, .extensionData])
        func onlyVaporInfersTheDataFlags(_ client: ScriptedClient, _ flag: AuthenticatorData.Flags) throws {
            let device = try ScriptedDevice(client)
            let request = try device.registration { draft in
                draft.data.extensions = .object(["credProtect": .integer(2)])
                draft.data.flags.remove(flag)
            }
            if client.isVapor {
                try device.finish(request)
            } else {
                device.expectRefusal(try device.send(request), 400, "malformed_authenticator_data")
            }
        }

        @Test func vaporInfersNoFlagThatIsSigned() throws {
            let (user, newcomer) = (try ScriptedDevice.signedUp(.vaporIOS), try ScriptedDevice(.vaporIOS))
            let attested = try newcomer.registration { draft in
                draft.attestation = .packedSelf
                draft.data.flags.insert(.extensionData)
            }
            newcomer.expectRefusal(try newcomer.send(attested), 400, "malformed_authenticator_data")
            let asserted = try user.assertion { $0.data.flags.insert(.extensionData) }
            user.expectRefusal(try user.send(asserted), 401, "malformed_authenticator_data")
        }

        @Test(arguments: verbatim.filter { $0 != .express }, 1...3)
        func onlyVaporTakesAHandleEncodedTwice(_ client: ScriptedClient, layers: Int) throws {
            let device = try ScriptedDevice.signedUp(.operations).moved(to: client)
            let request = try device.assertion { draft in
                for _ in 0..<layers { draft.userHandle = draft.userHandle.map { Array(Base64.url($0).utf8) } }
            }
            if layers <= (client.isVapor ? 2 : 1) {
                try device.finish(request)
            } else {
                device.expectRefusal(try device.send(request), 401, "user_handle_mismatch")
            }
        }

        @Test(arguments: ScriptedClient.allCases)
        func onlyAPITakesClientDataAsText(_ client: ScriptedClient) throws {
            let device = try ScriptedDevice.signedUp(client)
            let signed = device.passkey.assertion(challenge: try device.beginSignIn().challenge).signed()
            let text = String(decoding: signed.clientDataJSON, as: UTF8.self)
            let request = try client.script.finishSignIn(signed, as: device.name)
                .replacing("clientDataJSON", with: client == .api ? Base64.url(signed.clientDataJSON) : text)
            let code = client == .api ? "malformed_client_data" : "malformed_response"
            device.expectRefusal(try device.send(request), 400, code)
        }

        /// Otherwise a vapor challenge, which no cookie binds, could be finished anywhere.
        @Test(arguments: [ScriptedClient.operations, .vaporIOS, .hankoIOS, .express, .api])
        func aCeremonyFinishesOnlyWhereItBegan(_ client: ScriptedClient) throws {
            let device = try ScriptedDevice.signedUp(.express).moved(to: client)
            let others = [ScriptedClient.operations, .vaporIOS, .hankoIOS, .express, .api].filter { $0 != client }
            for other in others {
                let begun = try device.send(other.script.beginSignIn(as: "")).json
                let challenge = try #require((begun["publicKey"] ?? begun)["challenge"]?.string).decodedAsBase64URL()
                let answer = try device.send(device.assertion(for: Prompt(challenge: challenge)))
                device.expectRefusal(answer, 401, "challenge_invalid")
            }
        }

        @Test func aPlusIsASpaceOnlyToTheOperations() throws {
            let http = try SharedStack.current.client()
            let name: (String, String) throws -> String? = { try http.get($0).json[$1]?["user"]?["name"]?.string }
            #expect(try name("/signup?username=a+b", "challenge") == "a+b")
            #expect(try name("/registration_initialize?user_name=a+b", "publicKey") == "a+b")
            #expect(try name("/?operation=createUser&username=a+b", "publicKey") == "a b")
        }
    }
}
