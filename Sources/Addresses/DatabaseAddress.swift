import LatchkeyWire
import Posix

/// `mariadb://user[:password]@host[:port][,host…]/name[?socket=PATH][&tls=verify|off][&tls_ca=FILE]`.
///
/// No error quotes any part of the URL: a password with a stray `/` or `?` in it would land in that part.
package struct DatabaseAddress: Sendable, Equatable, CustomStringConvertible {
    package struct Host: Sendable, Equatable, CustomStringConvertible {
        package let name: String
        package let port: Int

        package var description: String { HostAndPort(host: name, port: port).text }

        package var isLoopback: Bool {
            HostAndPort.loopbackNames.contains(name)
                || (name.hasPrefix("127.") && name.allSatisfy { $0.isNumber || $0 == "." })
        }
    }

    package enum TLS: Sendable, Equatable {
        case off
        /// Without a file, the system's certificate authorities are trusted.
        case verified(caFile: String?)

        /// Connector/C 3.4 sends the login to an untrusted server unless it is given authorities by name. So the
        /// system's are named, with the two variables by which OpenSSL lets an operator choose others.
        package static func authorities(caFile: String?) -> (file: String?, folder: String?) {
            guard caFile == nil else { return (caFile, nil) }
            let environment = ChildProcess.inheritedEnvironment
            return (environment["SSL_CERT_FILE"], environment["SSL_CERT_DIR"] ?? "/etc/ssl/certs")
        }
    }

    package private(set) var user: String
    package private(set) var password: String?
    /// Never empty.
    package private(set) var hosts: [Host]
    package var name: String
    package private(set) var socket: String?
    package private(set) var tls: TLS = .off

    package init(url: String) throws(InvalidValue) {
        guard let scheme = ["mariadb://", "mysql://"].first(where: url.lowercased().hasPrefix) else {
            throw Self.malformed("It does not start with mariadb://")
        }
        let rest = url.dropFirst(scheme.count)
        let authority = rest.prefix { $0 != "/" }
        let path = rest[authority.endIndex...].dropFirst().prefix { $0 != "?" }
        guard let at = authority.lastIndex(of: "@") else { throw Self.malformed("It names no user") }
        let account = authority[..<at].split(separator: ":", maxSplits: 1, omittingEmptySubsequences: false)
        user = try Self.decode(account[0])
        password = account.count == 2 ? try Self.decode(account[1]) : nil
        name = try Self.decode(path)
        guard !user.isEmpty else { throw Self.malformed("It names no user") }
        guard !name.isEmpty, !path.contains(where: "/@".contains) else { throw Self.malformed("It names no database") }

        let hostList = authority[at...].dropFirst()
        hosts = try (hostList.isEmpty ? "localhost" : hostList).split(separator: ",").map(Self.host)
        guard !hosts.isEmpty else { throw Self.malformed("It names no host") }
        try readOptions(rest[path.endIndex...].dropFirst())
    }

    /// One address for each host, with no other to fail over to.
    package var eachHost: [DatabaseAddress] {
        hosts.map { host in
            var address = self
            address.hosts = [host]
            return address
        }
    }

    /// Whether the server is reached through a socket. Connector/C takes "localhost" for that, whatever the port.
    package func usesSocket(for host: Host) -> Bool {
        socket != nil || (host.name == "localhost" && host.port == 3306 && tls == .off)
    }

    /// The system user whose place root must take to log in. MariaDB knows an account that has no password by the user
    /// at the other end of its socket.
    package var userForRoot: SystemUser? {
        SystemUser.isRoot && password == nil && user != "root" && usesSocket(for: hosts[0])
            ? SystemUser(named: user) : nil
    }

    /// The same database through MariaDB's own administrator, if this is root and the server is on this machine.
    package var asLocalAdministrator: DatabaseAddress? {
        guard SystemUser.isRoot, hosts.count == 1, usesSocket(for: hosts[0]) else { return nil }
        var address = self
        (address.user, address.password) = ("root", nil)
        return address
    }

    /// The same server, for a connection that does not need the database to exist.
    package var withoutDatabase: DatabaseAddress {
        var address = self
        address.name = "information_schema"
        return address
    }

    /// The address without its password.
    package var description: String {
        "\(user)@\(socket ?? hosts.map(\.description).joined(separator: ","))/\(name)"
    }

    private mutating func readOptions(_ query: Substring) throws(InvalidValue) {
        guard let options = PercentEncoding.fields(Array(query.utf8), plus: .literal) else {
            throw Self.malformed("Its options are not UTF-8")
        }
        var (mode, caFile): (String?, String?)
        for (option, value) in options {
            switch option {
            case "socket" where !value.isEmpty: socket = value
            case "tls_ca" where !value.isEmpty: caFile = value
            case "tls" where ["verify", "off"].contains(value) && (mode ?? value) == value: mode = value
            default:
                throw InvalidValue(
                    "The options after ? are socket=PATH, tls_ca=FILE, and tls=verify or tls=off, joined by &.")
            }
        }
        guard mode != "off" || caFile == nil else { throw InvalidValue("Give tls=off or tls_ca=FILE, not both.") }
        let leavesMachine = socket == nil && !hosts.allSatisfy(\.isLoopback)
        let isVerified = mode == nil ? leavesMachine || caFile != nil : mode == "verify"
        tls = isVerified ? .verified(caFile: caFile) : .off
    }

    private static func host(_ text: Substring) throws(InvalidValue) -> Host {
        guard let address = HostAndPort(String(text).trimmed[...]) else {
            throw malformed("A host or port is not valid")
        }
        return Host(name: address.host, port: address.port ?? 3306)
    }

    private static func decode(_ text: Substring) throws(InvalidValue) -> String {
        guard let decoded = PercentEncoding.decode(ArraySlice(text.utf8)), !decoded.utf8.contains(0) else {
            throw malformed("A percent escape is not text")
        }
        return decoded
    }

    private static func malformed(_ problem: String) -> InvalidValue {
        InvalidValue(
            "\(problem). Write mariadb://user:password@host/name, with %2F for a / and %25 for a % in the password.")
    }
}
