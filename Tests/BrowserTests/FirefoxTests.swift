import Browser
import Foundation
import Harness
import LatchkeyWire
import Settings
import Testing

private let geckodriver: String? = ProcessInfo.processInfo.environment["GECKODRIVER"]

@Suite(.enabled(if: geckodriver != nil, "scripts/test firefox runs this.")) struct FirefoxTests {
    @Test func signsUpSignsInAndReturnsToAGatedPage() throws {
        let site = try Stack([.basePath: "/auth/"], locations: Stack.privateFolder)
        try site.folder.write("www/private/index.html", "<!doctype html><h1>Behind the gate</h1>")
        let visitor = try Visitor(to: site, browser: Browser(geckodriver: #require(geckodriver)))
        #expect(try visitor.browser.run("return navigator.userAgent").string?.contains("Firefox/") == true)

        try visitor.open()
        try visitor.createAccount("alice")
        try visitor.signOut()
        #expect(try site.count("usersession") == 0)
        try visitor.press("Sign in", toSee: "Signed in as alice")
        try visitor.press("Manage account", toSee: "Your only passkey lives on one device.")
        try visitor.signOut()

        // While the device does not know its user, autofill cannot sign in ahead of the test.
        try visitor.device.setRecognizesUser(false)
        let target = site.origin + "/private/?a=1&b=%26#/board/7"
        try visitor.browser.open(target)
        try visitor.browser.wait(for: "The page you asked for is private.")
        try visitor.device.setRecognizesUser(true)
        try visitor.browser.run(#"document.querySelector("form")?.requestSubmit()"#)
        try visitor.browser.wait(for: "Behind the gate")
        #expect(try visitor.browser.url() == target)
    }
}
