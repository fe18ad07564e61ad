import Posix

/// nginx.conf and every file that it leads to, apart from those that this user cannot read.
/// `nginx -T` prints them too, but only for root, and only while the configuration is valid.
struct Configuration {
    /// Each once, however often it is included.
    private(set) var files: [ConfigurationFile] = []
    private let folder: String
    private let root: Block

    init(in folder: String) throws(SystemError) {
        let main = try ConfigurationFile(at: folder + "/nginx.conf")
        self.folder = folder
        root = Block(opening: Directive(words: [], ending: "{"), in: main)
        read(main, into: root, through: [])
    }

    var workerUser: String? { root.own("user").first?.arguments.first }

    var servers: [Block] { root.blocks(named: "http").flatMap { $0.blocks(named: "server") } }

    /// Whether the operator has an `expires` in the `http` block, or directly in a server block that has a part.
    var hasExpiresAroundParts: Bool {
        let around = root.blocks(named: "http") + servers.filter { $0.hasLocation(Block.checkPath) }
        return around.contains { $0.lines.contains { $0.name == "expires" && !$0.isLatchkeys } }
    }

    /// `including` are the files that led here. nginx would never finish with one that includes itself.
    private mutating func read(_ file: ConfigurationFile, into start: Block, through including: [String]) {
        if !files.contains(where: { $0.path == file.path }) { files.append(file) }
        var open = [start]
        for directive in file.directives {
            guard let block = open.last else { return }
            if directive.ending == "}" {
                open.removeLast()
            } else if directive.ending == "{" {
                open.append(block.open(directive, in: file))
            } else {
                block.add(directive, in: file)
                guard directive.name == "include", let pattern = directive.arguments.first else { continue }
                for path in Files.matching(pattern.hasPrefix("/") ? pattern : "\(folder)/\(pattern)") {
                    guard let next = try? ConfigurationFile(at: path), !(including + [file.path]).contains(next.path)
                    else { continue }
                    read(next, into: block, through: including + [file.path])
                }
            }
        }
    }
}
