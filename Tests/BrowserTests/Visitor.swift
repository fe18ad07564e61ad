import Browser
import Foundation
import Harness
import LatchkeyWire
import Settings
import Testing

/// Chromium is heavy, so every suite here nests in this one and takes its turn.
@Suite(.serialized) enum InChromium {}

/// Someone with a browser and a device that keeps passkeys.
final class Visitor {
    /// A message's key where its text should be.
    private static var unfilled: Regex<Substring> {
        /\b(?:common|signIn|signOut|join|link|recover|account|describe|error|problem|admin)\.[a-z]\w+\b/
    }

    let site: Stack
    let browser: Browser
    private(set) var device: VirtualAuthenticator

    init(to site: Stack, synced: Bool = false, browser: Browser? = nil) throws {
        self.site = site
        self.browser = try browser ?? Browser()
        device = try VirtualAuthenticator(in: self.browser, synced: synced)
    }

    /// Someone who has just made an account, and is signed in.
    convenience init(named name: String, on site: Stack, synced: Bool = false) throws {
        try self.init(to: site, synced: synced)
        try open()
        try createAccount(name)
    }

    func address(_ page: String = "") -> String {
        site.origin + site.settings.basePath + page
    }

    func open(_ page: String = "") throws {
        try browser.open(address(page))
    }

    /// Presses a button, and waits for the words that should follow.
    func press(_ label: String, toSee words: String) throws {
        try browser.press(label)
        try browser.wait(for: words)
    }

    func createAccount(_ name: String) throws {
        try browser.type(name, into: "Username")
        try press("Create account", toSee: "Signed in as \(name)")
    }

    func signOut() throws {
        try press("Sign out", toSee: "You have signed out.")
    }

    /// Swaps the device for an empty one, and gives the passkeys that went with the old.
    @discardableResult
    func changeDevice() throws -> [JSON] {
        let passkeys = try device.passkeys()
        try device.remove()
        device = try VirtualAuthenticator(in: browser)
        return passkeys
    }

    /// Makes a link on the account page, and gives it.
    func makeLink() throws -> String {
        try open("account")
        try press("Link another device", toSee: "#grant=")
        return try #require(try browser.texts("#new-link .secret").first)
    }

    /// Checks what must hold in every state. With SCREENSHOTS set to a folder, also saves pictures of it there.
    func inspect(_ state: String, sourceLocation: SourceLocation = #_sourceLocation) throws {
        #expect(try browser.problems() == [], sourceLocation: sourceLocation)
        #expect(try browser.text().firstMatch(of: Self.unfilled)?.0 == nil, sourceLocation: sourceLocation)
        #expect(try browser.texts("h1, dialog h2").count == 1, sourceLocation: sourceLocation)
        let unlabelled = try browser.run(#"return visible("input").filter((input) => !input.labels.length).length"#)
        #expect(unlabelled.integer == 0, sourceLocation: sourceLocation)
        for screen in [Browser.Screen.phone, .desktop] {
            try browser.use(screen)
            let fits = try browser.run("return document.documentElement.scrollWidth <= innerWidth")
            #expect(fits.bool == true, "\(state) is wider than a \(screen.name)", sourceLocation: sourceLocation)
            guard let folder = ProcessInfo.processInfo.environment["SCREENSHOTS"] else { continue }
            for scheme in Browser.ColorScheme.allCases {
                try browser.use(scheme)
                try browser.saveScreenshot(to: "\(folder)/\(state)-\(screen.name)-\(scheme).png")
            }
        }
    }
}

extension Stack {
    /// nginx text that opens `/private/` to any account, and `/staff/` to the group `staff`.
    static let privateFolder: String = ["private": "*", "staff": "staff"].map { folder, group in
        "location ^~ /\(folder)/ { set $latchkey_group \(group); include snippets/latchkey-gate.conf; }\n"
    }.joined()

    /// Makes every session's last passkey check an hour old.
    func ageSessions() throws {
        try sql("UPDATE usersession SET checked_at = checked_at - INTERVAL 1 HOUR")
    }
}
