import EmbeddedFiles
import FoundationEssentials
import Posix
import Settings

/// The files of `nginx/pages`, and those that the operator puts in their place or beside them.
struct PageFiles: Sendable {
    private static let builtInFolder: String = "nginx/pages/"
    private static let sizeLimit: Int = 1 << 20
    private static let mediaTypes: [Substring: String] = [
        "html": "text/html; charset=utf-8", "css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8",
        "svg": "image/svg+xml", "png": "image/png", "jpg": "image/jpeg", "webp": "image/webp", "woff2": "font/woff2",
    ]

    /// By path within `nginx/pages`.
    static let builtIn: [String: [UInt8]] = Dictionary(
        uniqueKeysWithValues: EmbeddedFiles.paths(under: builtInFolder).map {
            (String($0.dropFirst(builtInFolder.count)), EmbeddedFiles.bytes($0) ?? [])
        })
    /// `CatalogueTests` shows that each of these can be read.
    static let builtInMessages: [MessageFile] = builtIn.compactMap { path, bytes in
        path.hasPrefix("messages/") ? try? MessageFile(bytes, named: path) : nil
    }

    /// By name within `LATCHKEY_PAGES`.
    private(set) var custom: [String: [UInt8]] = [:]
    private(set) var customMessages: [MessageFile] = []
    /// The files that are neither served nor read as messages.
    private(set) var unused: [String] = []

    /// The built-in files alone.
    init() {}

    init(folder: String?) throws(SettingsError) {
        guard let folder else { return }
        do {
            let names = try FileManager.default.contentsOfDirectory(atPath: try Files.resolve(folder))
            for name in names.sorted() where !name.hasPrefix(".") {
                if Self.mediaType(of: name) != nil || Self.isMessageFile(name) {
                    custom[name] = try Files.read("\(folder)/\(name)", limit: Self.sizeLimit)
                } else {
                    unused.append(name)
                }
            }
        } catch {
            throw SettingsError(.pages, "\(error) Name a readable folder, with files of at most 1 MiB.")
        }
        for (name, bytes) in custom.sorted(by: { $0.key < $1.key }) where Self.isMessageFile(name) {
            customMessages.append(try MessageFile(bytes, named: name))
        }
    }

    /// The names of the files that are served as they are: scripts, style sheets, images and fonts.
    var assetNames: [String] {
        Set(Self.builtIn.keys).union(custom.keys).filter { !$0.hasSuffix(".html") && Self.mediaType(of: $0) != nil }
            .sorted()
    }

    subscript(name: String) -> [UInt8]? { custom[name] ?? Self.builtIn[name] }

    func text(_ name: String) -> String {
        String(decoding: self[name] ?? [], as: UTF8.self)
    }

    static func mediaType(of name: String) -> String? {
        name.split(separator: ".").last.flatMap { mediaTypes[$0] }
    }

    private static func isMessageFile(_ name: String) -> Bool {
        name.hasPrefix("messages.") && name.hasSuffix(".json")
    }
}
