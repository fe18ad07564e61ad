import Posix

/// The version of this machine's nginx, for the one directive whose spelling depends on it.
enum NginxVersion {
    /// From 1.25.1, nginx warns about `listen … http2` and wants `http2 on`, which earlier versions refuse.
    /// False if nginx is not installed, since every version accepts the older spelling.
    static let hasHTTP2Directive: Bool = !installed().lexicographicallyPrecedes([1, 25, 1])

    /// The numbers of `nginx version: nginx/1.22.1`.
    private static func installed() -> [Int] {
        let output = (try? ChildProcess.run(["nginx", "-v"]).output) ?? ""
        let version = output.drop { $0 != "/" }.dropFirst()
        return version.prefix { $0.isNumber || $0 == "." }.split(separator: ".").compactMap { Int($0) }
    }
}
