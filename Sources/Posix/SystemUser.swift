import Glibc

/// An account of the operating system.
package struct SystemUser: Sendable {
    /// All threads share one effective user id, so they take turns at changing it.
    private static let effectiveID: Locked<Void> = Locked(())

    package let id: uid_t
    package let group: gid_t
    private let name: String

    /// Whether root started this process.
    package static var isRoot: Bool { getuid() == 0 }

    package init?(named name: String) {
        var (entry, strings) = (passwd(), [CChar](repeating: 0, count: 16_384))
        var found: UnsafeMutablePointer<passwd>?
        guard getpwnam_r(name, &entry, &strings, strings.count, &found) == 0, found != nil else { return nil }
        self.name = name
        id = entry.pw_uid
        group = entry.pw_gid
    }

    /// Runs `body` with a user's effective id, which only root may take. With no user, it just runs `body`.
    package static func acting<Result>(as user: SystemUser?, _ body: () -> Result) -> Result {
        guard let user else { return body() }
        return effectiveID.withLock { _ in
            let before = geteuid()
            guard seteuid(user.id) == 0 else { return body() }
            defer { _ = seteuid(before) }
            return body()
        }
    }

    /// `right` is one of the bits for others; the owner's and the group's lie above them.
    package func may(_ right: mode_t, at path: String) -> Bool {
        var file = stat()
        guard id != 0, stat(path, &file) == 0 else { return id == 0 }
        let shift: mode_t = file.st_uid == id ? 6 : groups.contains(file.st_gid) ? 3 : 0
        return file.st_mode >> shift & right != 0
    }

    private var groups: [gid_t] {
        var (groups, count) = ([gid_t](repeating: 0, count: 1024), Int32(1024))
        getgrouplist(name, group, &groups, &count)
        return Array(groups.prefix(Int(count)))
    }
}
