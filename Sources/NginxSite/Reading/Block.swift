/// One block of nginx's configuration, with the files that it includes put in their places.
final class Block: CustomStringConvertible {
    /// A directive of the block, which may open a block of its own.
    struct Line {
        let directive: Directive
        let isLatchkeys: Bool
        let block: Block?

        var name: String { directive.name }
        var arguments: [String] { directive.arguments }
    }

    let opening: Directive
    let isLatchkeys: Bool
    private(set) var lines: [Line] = []
    private(set) weak var parent: Block?
    private let path: String

    init(opening: Directive, in file: ConfigurationFile) {
        self.opening = opening
        isLatchkeys = file.isLatchkeys
        path = file.path
    }

    /// As a message names it.
    var description: String {
        let name = opening.name == "server" ? (["server"] + serverNames.prefix(1)).joined(separator: " ") : "\(opening)"
        return "\"\(name)\" in \(path)"
    }

    /// The name `.example.com` stands for that host too.
    var serverNames: [String] {
        own("server_name").flatMap(\.arguments).map { String($0.lowercased().trimmingPrefix(".")) }
    }

    /// The locations in it, at any depth.
    var locations: [Block] { blocks(named: "location").flatMap { [$0] + $0.locations } }

    func add(_ directive: Directive, in file: ConfigurationFile) {
        lines.append(Line(directive: directive, isLatchkeys: file.isLatchkeys, block: nil))
    }

    func open(_ directive: Directive, in file: ConfigurationFile) -> Block {
        let block = Block(opening: directive, in: file)
        block.parent = self
        lines.append(Line(directive: directive, isLatchkeys: file.isLatchkeys, block: block))
        return block
    }

    func blocks(named name: String) -> [Block] { own(name).compactMap(\.block) }

    func own(_ name: String) -> [Line] { lines.filter { $0.name == name } }

    /// nginx gives a block the lines of its parent only if it has none of that name itself.
    func effective(_ name: String) -> [Line] {
        let own = own(name)
        return own.isEmpty ? parent?.effective(name) ?? [] : own
    }

    func hasLocation(_ path: String) -> Bool { blocks(named: "location").contains { $0.opening.words.last == path } }
}
