import Harness
import LatchkeyWire
import Posix

/// A headless Chromium or Firefox with a new profile, driven the way a person would: by the words on the page.
package final class Browser: Sendable {
    /// Tests may run as root in a container, where Chromium's sandbox cannot start. They open only their own pages.
    private static let standardArguments: [String] = [
        "--headless", "--no-sandbox", "--no-proxy-server", "--disable-gpu", "--disable-dev-shm-usage",
        "--disable-background-networking", "--disable-component-update", "--hide-scrollbars",
        "--window-size=1200,900",
    ]
    private static let patienceSeconds: Double = 30
    /// Finds what is visible, within the open dialog if there is one.
    private static let prelude: String = """
        const scope = document.querySelector("dialog[open]") ?? document;
        const visible = (selector) => [...scope.querySelectorAll(selector)].filter((each) => each.checkVisibility());
        """

    let driver: WebDriver
    private let isFirefox: Bool

    /// - Parameters:
    ///   - arguments: For Chromium, such as `--host-resolver-rules=MAP example.test 127.0.0.1`.
    ///   - authority: The path of a PEM certificate to trust as a root, in this browser alone.
    package init(arguments: [String] = [], trusting authority: String? = nil) throws {
        let capabilities: JSON = [
            "goog:chromeOptions": ["args": Self.standardArguments + arguments] as JSON,
            "goog:loggingPrefs": ["browser": "WARNING"] as JSON,
        ]
        driver = try WebDriver(program: "chromedriver", capabilities: capabilities, trusting: authority)
        isFirefox = false
    }

    /// Firefox, which can do only what standard WebDriver can: no `inject`, `problems` or screenshots.
    package init(geckodriver: String) throws {
        // Without these, requests go to the machine's own security keys and not to a virtual authenticator.
        let preferences: JSON = [
            "security.webauth.webauthn_enable_softtoken": true, "security.webauth.webauthn_enable_usbtoken": false,
        ]
        let options: JSON = ["args": ["-headless"], "prefs": preferences]
        driver = try WebDriver(program: geckodriver, capabilities: ["moz:firefoxOptions": options])
        isFirefox = true
    }

    /// Sets the browser's preferred languages, such as `de-CH,de`.
    package func use(languages: String) throws {
        let agent = try run("return navigator.userAgent")
        try driver.devTools("Emulation.setUserAgentOverride", ["userAgent": agent, "acceptLanguage": languages])
    }

    /// Sends later commands to the page's first frame, until the next `open`.
    package func enterFrame() throws {
        try driver.send("POST", "/frame", ["id": 0])
    }

    package func open(_ url: String) throws {
        try driver.send("POST", "/url", ["url": url])
    }

    package func reload() throws {
        try driver.send("POST", "/refresh", [:])
    }

    package func url() throws -> String {
        try driver.send("GET", "/url").string ?? ""
    }

    package func clearCookies() throws {
        try driver.devTools("Network.clearBrowserCookies")
    }

    /// The cookies that the open page's address is sent, `HttpOnly` ones too.
    package func cookies() throws -> [String: String] {
        let pairs = try driver.send("GET", "/cookie").array?.map {
            ($0["name"]?.string ?? "", $0["value"]?.string ?? "")
        }
        return Dictionary(pairs ?? []) { first, _ in first }
    }

    /// Runs the body of a function in the page, and gives what it returns, after awaiting it.
    @discardableResult
    package func run(_ script: String, _ arguments: String...) throws -> JSON {
        try driver.send("POST", "/execute/sync", ["script": Self.prelude + script, "args": arguments])
    }

    /// Runs a script ahead of each later page's own, as an extension would.
    package func inject(_ script: String) throws {
        try driver.devTools("Page.addScriptToEvaluateOnNewDocument", ["source": script])
    }

    package func saveDownloads(in folder: String) throws {
        try driver.devTools("Browser.setDownloadBehavior", ["behavior": "allow", "downloadPath": folder])
    }

    /// The page's visible text, with each run of white space as one space.
    package func text() throws -> String {
        try run(#"return document.body.innerText.replace(/\s+/g, " ")"#).string ?? ""
    }

    /// The text of each visible element that matches.
    package func texts(_ selector: String) throws -> [String] {
        try run("return visible(arguments[0]).map((each) => each.innerText)", selector).array?.compactMap(\.string)
            ?? []
    }

    /// Clicks the button or link with exactly this text, once it is there and no other is busy.
    package func press(_ label: String) throws {
        let script = """
            if (scope.querySelector("[aria-disabled]")) return null;
            return visible("button, a").find((each) => each.textContent.trim() === arguments[0]);
            """
        do {
            try driver.send("POST", element(label, by: script) + "/click", [:])
        } catch let error where "\(error)".contains("stale element reference") {
            // The page drew its list again between the finding and the click.
            try driver.send("POST", element(label, by: script) + "/click", [:])
        }
    }

    /// Types over whatever is in the field with this label.
    package func type(_ keys: String, into label: String) throws {
        let script = #"return visible("label").find((each) => each.textContent === arguments[0])?.control"#
        let field = try element(label, by: script)
        // Firefox would keep Control down for the rest of the keys.
        if isFirefox { try driver.send("POST", field + "/clear", [:]) }
        try driver.send("POST", field + "/value", ["text": isFirefox ? keys : Keys.selectAll + keys])
    }

    /// Picks a file in the field with this label.
    package func choose(_ path: String, for label: String) throws {
        let script = #"return visible("label").find((each) => each.textContent === arguments[0])?.control"#
        try driver.send("POST", element(label, by: script) + "/value", ["text": path])
    }

    /// Types wherever the focus is.
    package func type(_ keys: String) throws {
        let focused = try element("the focus", by: "return document.activeElement")
        try driver.send("POST", focused + "/value", ["text": keys])
    }

    package func wait(for words: String) throws {
        try wait("the words “\(words)”") { try text().contains(words) }
    }

    /// Throws if the condition does not come true. It may itself throw while a page is loading.
    package func wait(_ what: String, until condition: () throws -> Bool) throws {
        if waitUntil(seconds: Self.patienceSeconds, { (try? condition()) == true }) { return }
        let console = (try? problems()) ?? []
        throw HarnessError("Waited in vain for \(what) at \(try url()), which says: \(try text()) \(console)")
    }

    /// The console's warnings and errors since the last call: exceptions, policy violations and files that failed
    /// to load. Chromium also logs each refusal by the API, which is no fault of a page's.
    package func problems() throws -> [String] {
        let entries = try driver.send("POST", "/se/log", ["type": "browser"]).array ?? []
        return entries.compactMap { entry in
            let message = entry["message"]?.string ?? ""
            return entry["source"]?.string == "network" && message.contains("?operation=") ? nil : message
        }
    }

    private func element(_ label: String, by script: String) throws -> String {
        var id: String?
        try wait("“\(label)”") {
            id = try run(script, label).members?.first?.value.string
            return id != nil
        }
        return "/element/\(id ?? "")"
    }
}

/// WebDriver's spellings of keys that are not characters.
package enum Keys {
    package static let enter: String = "\u{E007}"
    package static let escape: String = "\u{E00C}"
    package static let tab: String = "\u{E004}"
    static let selectAll: String = "\u{E009}a\u{E000}"
}
