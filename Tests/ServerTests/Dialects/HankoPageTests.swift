import Harness
import Settings
import Testing

extension DialectTests {
    @Suite struct HankoPages {
        @Test func contentNamesTheUserAsText() throws {
            var device = try ScriptedDevice(.hankoWeb)
            let unique = device.name
            device.name = "<b>{{site}}{{base}}" + unique
            try device.signUp()
            let page = try device.http.get("/content")
            #expect(page.status == 200 && page.text.contains("&#60;b&#62;{{site}}{{base}}" + unique), "\(page)")
            #expect(page.header("Content-Type") == "text/html; charset=utf-8")
            #expect(page.header("Cache-Control") == "no-store")
            #expect(page.header("Content-Security-Policy")?.contains("default-src 'none'") == true)
        }

        @Test(arguments: ["/content", "/logout"])
        func aStrangerIsSentToTheRoot(_ path: String) throws {
            let answer = try SharedStack.current.client().get(path)
            #expect(answer.status == 307 && answer.header("Location") == "/")
        }

        /// The web example puts `error` into the page as HTML.
        @Test func aRefusalRepeatsNothingThatTheUserTyped() throws {
            var device = try ScriptedDevice(.hankoWeb)
            device.name = "<img src=x>" + device.name
            try device.signUp()
            for name in [device.name, device.name + String(repeating: "x", count: 100)] {
                let answer = try device.send(device.client.script.beginSignUp(as: name))
                #expect(answer.status == 400 && !answer.text.contains("img"))
            }
        }

        @Test(arguments: [
            [:], ["Sec-Fetch-Site": "same-origin"], ["Sec-Fetch-Site": "none"], ["Referer": "{origin}/content"],
            ["Sec-Fetch-Site": "same-site", "Referer": "{origin}/"],
            ["Sec-Fetch-Site": "same-site", "Origin": "{origin}"],
        ])
        func logoutEndsTheSession(_ headers: [String: String]) throws {
            let device = try ScriptedDevice.signedUp(.hankoWeb)
            let cookies = device.http.cookies
            let answer = try logOut(device, headers: headers)
            #expect(answer.status == 307 && answer.header("Location") == "/")
            #expect(device.http.cookies["latchkey_session"] == nil)
            device.http.cookies = cookies
            #expect(try device.http.get("/content").status == 307)
        }

        @Test(arguments: [
            ["Sec-Fetch-Site": "cross-site"], ["Sec-Fetch-Site": "cross-site", "Referer": "{origin}/"],
            ["Sec-Fetch-Site": "same-site"], ["Sec-Fetch-Site": "same-site", "Referer": "http://blog.localhost/"],
            ["Referer": "https://example.org/"], ["Referer": "{origin}.example.org/"],
            ["Referer": "{origin}@example.org/"],
            ["Origin": "https://example.org"], ["Origin": "null"],
        ])
        func anotherSiteCannotLogAnyoneOut(_ headers: [String: String]) throws {
            let device = try ScriptedDevice.signedUp(.hankoWeb)
            #expect(try logOut(device, headers: headers).status == (headers["Origin"] == nil ? 307 : 403))
            #expect(try device.http.get("/content").status == 200)
        }

        @Test(arguments: ["HEAD", "POST", "OPTIONS"])
        func onlyAGetLogsOut(_ method: String) throws {
            let device = try ScriptedDevice.signedUp(.hankoWeb)
            #expect(try device.http.send(method, "/logout").status != 307)
            #expect(try device.http.get("/content").status == 200)
        }

        @Test func dialectsStayAtTheRootWhenTheRestMoves() throws {
            let stack = try SharedStack.make([.basePath: "/auth/"])
            for client in ScriptedClient.dialects {
                let device = try ScriptedDevice.signedUp(client, on: stack)
                #expect(try device.owner(ofTokenIn: device.signIn()) == device.name)
            }
            let http = try ScriptedDevice.signedUp(.hankoWeb, on: stack).http
            let links = try http.get("/content").text.matches(of: /href="([^"]*)"/).map { String($0.1) }
            #expect(links.contains("/auth/latchkey/style.css") && links.last == "/logout")
            for link in links.dropLast() { #expect(try http.get(link).status == 200, "\(link)") }
            #expect(try http.get("/logout").header("Location") == "/")
        }

        private func logOut(_ device: ScriptedDevice, headers: [String: String]) throws -> HTTPResponse {
            try device.http.get(
                "/logout", headers: headers.mapValues { $0.replacing("{origin}", with: device.stack.origin) })
        }
    }
}
