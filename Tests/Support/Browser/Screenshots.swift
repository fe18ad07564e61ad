import Harness
import LatchkeyWire
import Posix

extension Browser {
    /// A window's size in CSS pixels.
    package struct Screen: Sendable {
        package static let phone: Screen = Screen(name: "phone", width: 360, height: 740)
        package static let desktop: Screen = Screen(name: "desktop", width: 1200, height: 800)

        package let name: String
        let width: Int
        let height: Int
    }

    package enum ColorScheme: String, CaseIterable, Sendable {
        case light
        case dark
    }

    package func use(_ screen: Screen) throws {
        try driver.devTools(
            "Emulation.setDeviceMetricsOverride",
            ["width": screen.width, "height": screen.height, "deviceScaleFactor": 1, "mobile": false])
    }

    package func use(_ scheme: ColorScheme) throws {
        let feature: JSON = ["name": "prefers-color-scheme", "value": scheme.rawValue]
        try driver.devTools("Emulation.setEmulatedMedia", ["features": [feature]])
    }

    /// Saves the whole page as a PNG file.
    package func saveScreenshot(to path: String) throws {
        let picture = try driver.devTools("Page.captureScreenshot", ["captureBeyondViewport": true])
        guard let bytes = picture["data"]?.string.flatMap(Base64.decode) else {
            throw HarnessError("Chromium gave no screenshot.")
        }
        try Files.write(bytes, to: path)
    }
}
