import Harness
import LatchkeyWire
import Testing

extension GaleraTests {
    struct ProviderRaces {
        @Test func aCodeOrRefreshTokenRacedAcrossNodesIsSpentOnceAndRevocationHoldsOnBoth() throws {
            let folder = try TemporaryFolder()
            let (first, second) = try #require(Galera.current).sites(Stack.providerSettings(in: folder))
            let here = try OpenIDApp(on: first, isPublic: true)
            var there = here
            there.stack = second
            let apps = [here, there]
            let person = App(first, .browser)
            try person.signUp("alice")

            // The first keys are made by whichever node is asked first.
            let keySets = try simultaneously(2) { try apps[$0].keys() }
            #expect(keySets[0].count == 2 && keySets[0] == keySets[1])

            for round in 0..<15 {
                let code = try here.code(for: person.http)
                let exchanges = try simultaneously(2) { try apps[$0].exchange(code).oauthVerdict }
                #expect(exchanges.sorted() == ["200", "400 invalid_grant"])

                let refresh = try here.signIn(person.http).refresh
                let refreshes = try simultaneously(2) { try apps[$0].refresh(refresh).oauthVerdict }
                #expect(refreshes.sorted() == ["200", "400 invalid_grant"])

                let tokens = try OpenIDApp.Tokens(there.exchange(here.code(for: person.http)))
                #expect(try apps[round % 2].post("revoke", ["token": tokens.refresh]).status == 200)
                #expect(try apps[1 - round % 2].userinfo(tokens.access).status == 401)
            }
        }
    }
}
