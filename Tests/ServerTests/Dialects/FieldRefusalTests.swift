import Foundation
import Harness
import LatchkeyWire
import PasskeyVerifier
import Settings
import SoftwareAuthenticator
import Testing

extension DialectTests {
    @Suite struct FieldRefusals {
        @Test(arguments: FieldRefusal.table)
        func isRefused(_ refusal: FieldRefusal, on client: ScriptedClient) throws {
            let user = try ScriptedDevice.signedUp(client)
            user.expectRefusal(try refusal.attempt(user), refusal.status, refusal.code(client))
            #expect(try user.owner(ofTokenIn: user.signIn()) == user.name, "The rightful user still gets in.")
        }

        @Test(arguments: ScriptedClient.allCases)
        func oneOfSimultaneousFinishesSucceeds(on client: ScriptedClient) throws {
            let device = try ScriptedDevice(client)
            for makeRequest in [{ try device.registration() }, { try device.assertion() }] {
                let request = try makeRequest()
                let answers = try simultaneously(6) { _ in try device.send(request) }
                #expect(answers.count { $0.json["bearerToken"] != nil } == 1, "\(answers)")
                #expect(answers.allSatisfy { $0.status < 500 }, "\(answers)")
            }
        }

        @Test func expiredChallengesAreRefused() async throws {
            let stack = try SharedStack.make([:])
            let users = try ScriptedClient.allCases.map { try ScriptedDevice.signedUp($0, on: stack) }
            let newcomers = try ScriptedClient.allCases.map { try ScriptedDevice($0, on: stack) }
            try stack.restartPool([.challengeSeconds: "1"])
            let (signIns, signUps) = (try users.map { try $0.assertion() }, try newcomers.map { try $0.registration() })
            try await Task.sleep(for: .seconds(1.1))
            for (user, request) in zip(users, signIns) {
                user.expectRefusal(try user.send(request), 401, "challenge_expired")
            }
            // The sweeper may have taken their rows by now, which must not change the answer.
            for (newcomer, request) in zip(newcomers, signUps) {
                newcomer.expectRefusal(try newcomer.send(request), 400, "challenge_expired")
            }
        }

        @Test func anAllowListTakesOnlyChainsToAConfiguredRoot() throws {
            let (vendor, forger, folder) = (TestAuthority(), TestAuthority(), try TemporaryFolder())
            let model = try #require(AAGUID("ea9b8d66-4d01-1d21-3ce4-b6b48cb575d4"))
            let stack = try SharedStack.make([
                .attestationRoots: folder.write("roots.pem", vendor.pem), .allowedAAGUIDs: model.description,
            ])
            let bringingItsRoot = Attester(format: "packed") { draft in
                var statement = Attester.packed(forger).statement(draft)
                statement.set(.text("x5c"), to: .array((statement["x5c"]?.array ?? []) + [.bytes(forger.certificate)]))
                return statement
            }
            for client in ScriptedClient.allCases {
                var device = try ScriptedDevice(client, on: stack)
                device.passkey.aaguid = model
                for attester in [.none, .packedSelf, bringingItsRoot] {
                    let answer = try device.send(device.registration { $0.attestation = attester })
                    device.expectRefusal(answer, 400, "untrusted_attestation")
                }
                try device.signUp { $0.attestation = .packed(vendor) }
            }
        }

        @Test func invitationOnlyClosesEveryDialect() throws {
            let stack = try SharedStack.make([:])
            let users = try ScriptedClient.allCases.map { try ScriptedDevice.signedUp($0, on: stack) }
            let newcomers = try ScriptedClient.allCases.map { try ScriptedDevice($0, on: stack) }
            let begunWhileOpen = try newcomers.map { try $0.registration() }
            try stack.restartPool([.signup: "invite"])
            for (newcomer, request) in zip(newcomers, begunWhileOpen) {
                newcomer.expectRefusal(try newcomer.send(request), 400, "signup_closed")
            }
            // A name that is taken gets the same answer as one that is free.
            for device in newcomers + users {
                let answer = try device.send(device.client.script.beginSignUp(as: device.name))
                device.expectRefusal(answer, 403, "signup_closed")
            }
            for user in users { try user.signIn() }
            #expect(try stack.sql("SELECT COUNT(*) FROM usercredential") == [["\(users.count)"]])
        }
    }
}
