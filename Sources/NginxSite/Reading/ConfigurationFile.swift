import Glibc
import Posix

/// One file of nginx's configuration, as it is on disk.
struct ConfigurationFile {
    private static let sizeLimit: Int = 64 << 20

    /// Free of symbolic links, so that a file has one path however it is included.
    let path: String
    let bytes: [UInt8]
    let directives: [Directive]

    var text: String { String(decoding: bytes, as: UTF8.self) }

    /// Whether Latchkey wrote it. A snippet is known by its name, and every other part by its first line.
    var isLatchkeys: Bool {
        bytes.starts(with: PartLabel.start.utf8)
            || NginxSite.Part.allCases.contains { $0.isSnippet && path.hasSuffix("/" + $0.usualPath) }
    }

    init(at path: String) throws(SystemError) {
        self.path = try Files.resolve(path)
        // A link to a device or a pipe must be neither read nor replaced.
        var status = stat()
        guard stat(path, &status) == 0, status.st_mode & S_IFMT == S_IFREG else {
            throw SystemError("use \(path), which is not a regular file", code: EINVAL)
        }
        bytes = try Files.read(path, limit: Self.sizeLimit)
        directives = Directive.all(in: String(decoding: bytes, as: UTF8.self))
    }

    func arguments(of name: String) -> [String] {
        directives.filter { $0.name == name }.flatMap(\.arguments)
    }
}
