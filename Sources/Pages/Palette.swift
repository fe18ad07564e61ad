import Glibc
import LatchkeyWire
import Settings

/// The colours of `style.css`, worked out from one accent so that text stays readable in light and in dark.
struct Palette {
    /// WCAG 2's least contrast for ordinary text.
    private static let leastContrast: Double = 4.5

    let accent: Color

    var css: String {
        let light = variables(card: .white, page: Color(gray: 0.96), ink: Color(gray: 0.12), wash: 0.1)
        let dark = variables(card: Color(gray: 0.12), page: Color(gray: 0.07), ink: Color(gray: 0.93), wash: 0.2)
        return ":root { \(light) }\n@media (prefers-color-scheme: dark) { :root { \(dark) } }\n"
    }

    private func variables(card: Color, page: Color, ink: Color, wash share: Double) -> String {
        let wash = card.mixed(with: accent, share)
        let page = page.mixed(with: accent, 0.03)
        // Links and buttons are text, so an accent that is too faint moves towards the ink until it can be read.
        let shades = stride(from: 0.0, through: 1, by: 0.02).lazy.map { accent.mixed(with: ink, $0) }
        let readable = shades.first { min($0.contrast(with: wash), $0.contrast(with: page)) >= Self.leastContrast }
        let colors: KeyValuePairs<String, Color> = [
            "page": page, "card": card, "ink": ink, "muted": ink.mixed(with: card, 0.3),
            "line": card.mixed(with: ink, 0.14), "edge": card.mixed(with: ink, 0.52), "accent": readable ?? ink,
            "on-accent": card, "accent-wash": wash, "brass": accent, "brass-wash": wash,
        ]
        return colors.map { "--\($0): #\($1.hex);" }.joined(separator: " ")
    }
}

extension Palette {
    /// An sRGB colour, with channels from 0 to 1.
    struct Color {
        static let white: Color = Color(gray: 1)

        private var channels: [Double]

        init(_ color: AccentColor) {
            channels = color.channels.map { Double($0) / 255 }
        }

        init(gray: Double) {
            channels = [gray, gray, gray]
        }

        var hex: String { Hex.encode(channels.map { UInt8(($0 * 255).rounded()) }) }

        /// Rounded to what CSS can state, so that a contrast found here is the one that the browser shows.
        func mixed(with other: Color, _ share: Double) -> Color {
            var mixture = self
            mixture.channels = zip(channels, other.channels).map { (($0 + ($1 - $0) * share) * 255).rounded() / 255 }
            return mixture
        }

        /// https://www.w3.org/TR/WCAG22/#dfn-contrast-ratio
        func contrast(with other: Color) -> Double {
            (max(luminance, other.luminance) + 0.05) / (min(luminance, other.luminance) + 0.05)
        }

        private var luminance: Double {
            let linear = channels.map { $0 <= 0.04045 ? $0 / 12.92 : pow(($0 + 0.055) / 1.055, 2.4) }
            return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]
        }
    }
}
