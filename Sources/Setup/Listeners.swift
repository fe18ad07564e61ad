import FoundationEssentials
import Glibc
import Posix

/// Finds out from /proc which programs listen on a TCP port. Only root sees them all.
enum Listeners {
    private static let listeningState: Substring = "0A"

    static func programs(on port: Int) -> Set<String> {
        let sockets = Set(["tcp", "tcp6"].flatMap { listeningSockets(in: "/proc/net/" + $0, port: port) })
        guard !sockets.isEmpty else { return [] }
        let holders = entries(of: "/proc").filter { process in
            Int(process) != nil
                && entries(of: "/proc/\(process)/fd").contains { descriptor in
                    let target = try? FileManager.default.destinationOfSymbolicLink(
                        atPath: "/proc/\(process)/fd/\(descriptor)")
                    return target.map(sockets.contains) == true
                }
        }
        return Set(holders.compactMap { lines(of: "/proc/\($0)/comm").first.map(String.init) })
    }

    /// Each as a link in /proc/PID/fd names it. The table's columns are described in proc_net(5).
    private static func listeningSockets(in table: String, port: Int) -> [String] {
        lines(of: table).compactMap { line in
            let columns = line.split(separator: " ")
            guard columns.count > 9, columns[3] == listeningState else { return nil }
            let localPort = columns[1].split(separator: ":").last.flatMap { Int($0, radix: 16) }
            return localPort == port ? "socket:[\(columns[9])]" : nil
        }
    }

    private static func entries(of folder: String) -> [String] {
        (try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []
    }

    private static func lines(of path: String) -> [Substring] {
        String(decoding: (try? Files.read(path, limit: 1 << 28)) ?? [], as: UTF8.self).split(separator: "\n")
    }
}
