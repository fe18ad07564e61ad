import Glibc
import Posix

/// Writes planned files, checks the whole configuration, has nginx test it, and puts the old files back unless all is well.
package struct NginxInstaller {
    package struct Result {
        package let written: [PlannedFile]
        /// What `nginx -t` warned of, and the faults of the layout that let nobody in.
        package let warnings: String
    }

    private let folder: NginxFolder
    private let site: NginxSite

    package init(of site: NginxSite, in folder: NginxFolder) {
        self.folder = folder
        self.site = site
    }

    /// The folder with the last replaced version of each file. No `include` reaches into it.
    package var backups: String { folder.path + "/latchkey.previous" }

    /// `finish` runs once the new files have passed. If it throws, they are taken back too.
    package func install(
        _ plan: [PlannedFile], overwritingEdits: Bool = false, then finish: () throws -> Void = {}
    ) throws -> Result {
        let objections = plan.compactMap(\.objection)
        guard objections.isEmpty || overwritingEdits else {
            let advice =
                "Nothing was changed. Move your own lines to a file in \(folder.path)/latchkey.d/ or to your "
                + "own server block, and run latchkey nginx --install with --force."
            throw Failure((objections + [advice]).joined(separator: "\n"))
        }
        try Files.makeFolder(backups, mode: 0o700)
        let lock = try SystemError.check(open(backups, O_RDONLY | O_DIRECTORY | O_CLOEXEC), "open \(backups)")
        defer { close(lock) }
        try SystemError.check(flock(lock, LOCK_EX), "lock \(backups)")
        return try withoutInterruption { try replaceAndTest(plan.filter(\.needsWriting), then: finish) }
    }

    private func replaceAndTest(_ changes: [PlannedFile], then finish: () throws -> Void) throws -> Result {
        var written: [PlannedFile] = []
        do {
            for file in changes {
                if let old = file.existing, !old.bytes.isEmpty {
                    let name = old.path.trimmingPrefix(folder.path + "/").replacing("/", with: "_")
                    try Files.write(old.bytes, to: "\(backups)/\(name)", mode: 0o600)
                }
                try Self.replace(file.path, with: Array(file.text.utf8))
                written.append(file)
            }
            let faults = try NginxFolder(folder.path).faults(of: site)
            guard !faults.contains(where: \.isSevere) else {
                throw Failure(faults.map(\.description).joined(separator: "\n"))
            }
            let warnings = try test(newHosts: written.flatMap(\.newHosts)) + faults.map(\.description)
            try finish()
            return Result(written: written, warnings: warnings.joined(separator: "\n"))
        } catch {
            for file in written { try restore(file) }
            throw Failure("\(error)\nnginx's files are as they were.")
        }
    }

    private func restore(_ file: PlannedFile) throws(SystemError) {
        if let old = file.existing {
            try Self.replace(file.path, with: old.bytes)
        } else {
            try SystemError.check(unlink(file.path), "remove \(file.path)")
        }
    }

    /// Gives nginx's warnings.
    private func test(newHosts: [String]) throws -> [String] {
        let (succeeded, output) = try ChildProcess.run(["nginx", "-t", "-c", folder.path + "/nginx.conf"])
        guard succeeded else { throw Failure("nginx -t failed:\n" + output) }
        let lines = output.split(separator: "\n")

        // nginx only warns of two server blocks for one host, and the new one could hide the operator's site.
        if let taken = newHosts.first(where: { host in
            lines.contains { $0.contains("conflicting server name \"\(host)\"") }
        }) {
            throw Failure(
                "nginx already has a server block for \(taken). "
                    + "To keep that block, install the part server or gate-server, and include it there.")
        }
        return lines.filter { $0.contains("[warn]") }.map(String.init)
    }

    /// Renames a finished file into place, so that nginx never reads half of one. A `*` does not match the draft.
    private static func replace(_ path: String, with bytes: [UInt8]) throws(SystemError) {
        let parent = String(path[..<(path.lastIndex(of: "/") ?? path.startIndex)])
        let draft = parent + "/.latchkey-draft"
        var old = stat()
        let exists = stat(path, &old) == 0
        try Files.makeFolder(parent)
        defer { unlink(draft) }
        try Files.write(bytes, to: draft, mode: exists ? old.st_mode & 0o777 : 0o644)
        if exists { try SystemError.check(chown(draft, old.st_uid, old.st_gid), "keep the owner of \(path)") }
        try SystemError.check(rename(draft, path), "replace \(path)")
    }

    /// Ctrl-C or a closed terminal must not leave untested files in place, so both wait until `body` is done.
    private func withoutInterruption(_ body: () throws -> Result) rethrows -> Result {
        var held = sigset_t()
        var before = sigset_t()
        for signal in [SIGINT, SIGTERM, SIGHUP] { sigaddset(&held, signal) }
        pthread_sigmask(SIG_BLOCK, &held, &before)
        defer { pthread_sigmask(SIG_SETMASK, &before, nil) }
        return try body()
    }
}
