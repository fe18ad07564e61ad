import Glibc

/// Whole-file reading and writing, with errors that name the path and the cause.
package enum Files {
    package static func read(_ path: String, limit: Int) throws(SystemError) -> [UInt8] {
        let descriptor = try SystemError.check(open(path, O_RDONLY | O_CLOEXEC), "read \(path)")
        defer { close(descriptor) }
        return try read(descriptor: descriptor, named: path, limit: limit)
    }

    /// Reads to the end, and fails rather than hold more than `limit` bytes.
    package static func read(descriptor: Int32, named name: String, limit: Int) throws(SystemError) -> [UInt8] {
        var bytes: [UInt8] = []
        var chunk = [UInt8](repeating: 0, count: 65_536)
        while bytes.count <= limit {
            let count = Glibc.read(descriptor, &chunk, chunk.count)
            if count == 0 { return bytes }
            if count < 0, errno == EINTR { continue }
            guard count > 0 else { throw SystemError("read \(name)") }
            bytes += chunk[..<count]
        }
        throw SystemError("read more than \(limit) bytes from \(name)", code: EFBIG)
    }

    package static func write(_ bytes: [UInt8], to path: String, mode: mode_t = 0o644) throws(SystemError) {
        let descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, mode)
        guard descriptor >= 0 else { throw SystemError("write \(path)") }
        defer { close(descriptor) }
        guard fchmod(descriptor, mode) == 0 else { throw SystemError("set the mode of \(path)") }
        try write(bytes, descriptor: descriptor, named: path)
    }

    package static func write(_ bytes: [UInt8], descriptor: Int32, named name: String) throws(SystemError) {
        var rest = bytes[...]
        while !rest.isEmpty {
            let count = rest.withUnsafeBytes { Glibc.write(descriptor, $0.baseAddress, $0.count) }
            if count < 0, errno == EINTR { continue }
            guard count >= 0 else { throw SystemError("write to \(name)") }
            rest.removeFirst(count)
        }
    }

    /// The paths that a shell's pattern stands for, in order.
    package static func matching(_ pattern: String) -> [String] {
        var found = glob_t()
        defer { globfree(&found) }
        guard glob(pattern, 0, nil, &found) == 0 else { return [] }
        return (0..<Int(found.gl_pathc)).compactMap { index in found.gl_pathv[index].map { String(cString: $0) } }
    }

    package static func exists(_ path: String) -> Bool {
        access(path, F_OK) == 0
    }

    /// Makes the folder and any missing parents; `mode` applies to the last one only, and only if it is new.
    package static func makeFolder(_ path: String, mode: mode_t = 0o755) throws(SystemError) {
        guard !exists(path) else { return }
        if let slash = path.dropLast().lastIndex(of: "/"), slash != path.startIndex {
            try makeFolder(String(path[..<slash]))
        }
        guard mkdir(path, mode) == 0 || errno == EEXIST else { throw SystemError("make the folder \(path)") }
    }

    /// The absolute path of an existing file, free of symbolic links.
    package static func resolve(_ path: String) throws(SystemError) -> String {
        guard let resolved = realpath(path, nil) else { throw SystemError("find \(path)") }
        defer { free(resolved) }
        return String(cString: resolved)
    }
}
