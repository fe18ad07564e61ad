import CEmbeddedFiles

/// The files of `sql/` and `nginx/` as they were at build time, by their path in the source tree.
package enum EmbeddedFiles {
    private static let files: [String: [UInt8]] = {
        var files: [String: [UInt8]] = [:]
        var entry = embedded_files()
        while let path = entry.pointee.path {
            let start = entry.pointee.bytes
            files[String(cString: path)] = (0...).prefix { start[$0] >= 0 }.map { UInt8(start[$0]) }
            entry += 1
        }
        return files
    }()

    package static func bytes(_ path: String) -> [UInt8]? {
        files[path]
    }

    /// The paths that start with `folder`, sorted.
    package static func paths(under folder: String) -> [String] {
        files.keys.filter { $0.hasPrefix(folder) }.sorted()
    }
}
