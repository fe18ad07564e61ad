import LatchkeyCrypto
import LatchkeyWire
import Settings

/// What the pages load from `BASE/latchkey/`: scripts, style sheets, images and fonts.
///
/// Each has a plain address, which browsers check on every use, and a versioned one (`NAME?v=HASH`), which they keep.
/// The built-in files are written with plain addresses, and this type puts the versioned ones in.
struct Assets: Sendable {
    static let inScripts: Template.Delimiters = Template.Delimiters(open: "\"./", close: "\"")
    static let inStyles: Template.Delimiters = Template.Delimiters(open: "url(\"", close: "\")")

    /// A hash of every asset and message, so any change gives all of them new addresses.
    private let version: String
    /// By name, with the operator's logo and accent in `style.css`.
    let contents: [String: [UInt8]]
    private let customNames: Set<String>
    private let catalogueNames: Set<String>
    /// A module that is loaded from two addresses runs twice. The operator's copy of a built-in script imports the
    /// plain addresses, so then every script must.
    private let versionsScripts: Bool

    init(_ files: PageFiles, catalogue: Catalogue, accent: AccentColor?) {
        var contents: [String: [UInt8]] = [:]
        for name in files.assetNames { contents[name] = files[name] }
        contents["style.css"] = Array(Self.brandedStyle(from: files, accent: accent).utf8)
        self.contents = contents
        customNames = Set(files.custom.keys)
        catalogueNames = Set(catalogue.areas.keys.map(Self.catalogueName))
        versionsScripts = !customNames.contains { $0.hasSuffix(".js") && PageFiles.builtIn[$0] != nil }

        let sources = PageFiles.builtIn.merging(files.custom.map { ("custom/" + $0, $1) }) { $1 }.merging(contents) {
            $1
        }
        let digests = sources.sorted { $0.key < $1.key }.flatMap { Array($0.utf8) + SHA256.hash($1) }
        version = Hex.encode(Array(SHA256.hash(digests).prefix(6)))
    }

    /// The name of the module that holds one area of the catalogue.
    static func catalogueName(ofArea area: String) -> String {
        "catalogue-\(area).js"
    }

    /// The query of an asset's versioned address. Scripts import the catalogue, so theirs names the language too.
    func query(of name: String, language: String) -> String {
        "v=" + version + (name.hasSuffix(".js") ? "-" + language : "")
    }

    /// The address that a built-in file uses for an asset, relative to `BASE/latchkey/`.
    func address(of name: String, language: String) -> String {
        let exists = contents[name] != nil || catalogueNames.contains(name)
        let isVersioned = exists && (versionsScripts || !name.hasSuffix(".js"))
        return isVersioned ? name + "?" + query(of: name, language: language) : name
    }

    /// An asset as it is served at each of its versioned addresses, by query.
    func versions(of name: String, in languages: [Language]) -> [String: [UInt8]] {
        let delimiters = name.hasSuffix(".js") ? Self.inScripts : Self.inStyles
        let refersToOthers = (name.hasSuffix(".js") || name.hasSuffix(".css")) && !customNames.contains(name)
        let template = refersToOthers ? Template(text(name), delimiters) : nil
        var versions: [String: [UInt8]] = [:]
        for language in languages.map(\.description) {
            let filled = template?.fill { delimiters.open + address(of: $0, language: language) + delimiters.close }
            versions[query(of: name, language: language)] = filled.map { Array($0.utf8) } ?? contents[name]
        }
        return versions
    }

    /// The modules that a script imports, directly or through others.
    func imports(of script: String) -> [String] {
        var found = [script]
        var next = 0
        while next < found.count {
            for line in text(found[next]).split(separator: "\n") where line.hasPrefix("import ") {
                found += Template(String(line), Self.inScripts).names.filter { !found.contains($0) }
            }
            next += 1
        }
        return Array(found.dropFirst())
    }

    func text(_ name: String) -> String {
        String(decoding: contents[name] ?? [], as: UTF8.self)
    }

    private static func brandedStyle(from files: PageFiles, accent: AccentColor?) -> String {
        func image(_ stem: String) -> String? {
            ["svg", "png", "webp", "jpg"].map { "\(stem).\($0)" }.first { files[$0] != nil }
        }
        var style = files.text("style.css")
        if let logo = image("logo") { style = style.replacing(#"url("icon.svg")"#, with: #"url("\#(logo)")"#) }
        if let logo = image("logo-dark") {
            style += #"@media (prefers-color-scheme: dark) { .logo { content: url("\#(logo)"); } }"# + "\n"
        }
        return style + (accent.map { Palette(accent: Palette.Color($0)).css } ?? "")
    }
}
