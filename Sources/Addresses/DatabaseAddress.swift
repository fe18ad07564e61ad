import LatchkeyWire

/// `mariadb://user[:password]@host[:port][,host…]/name[?socket=PATH][&tls=verify][&tls_ca=FILE]`.
///
/// No error quotes any part of the URL: a password with a stray `/` or `?` in it would land in that part.
package struct DatabaseAddress: Sendable, Equatable, CustomStringConvertible {
    package struct Host: Sendable, Equatable, CustomStringConvertible {
        package let name: String
        package let port: Int

        package var description: String { HostAndPort(host: name, port: port).text }
    }

    package enum TLS: Sendable, Equatable {
        case off
        /// Without a file, the system's certificate authorities are trusted.
        case verified(caFile: String?)
    }

    package let user: String
    package let password: String?
    /// Never empty.
    package private(set) var hosts: [Host]
    package let name: String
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

    /// The address without its password.
    package var description: String {
        "\(user)@\(socket ?? hosts.map(\.description).joined(separator: ","))/\(name)"
    }

    private mutating func readOptions(_ query: Substring) throws(InvalidValue) {
        guard let options = PercentEncoding.fields(Array(query.utf8), plus: .literal) else {
            throw Self.malformed("Its options are not UTF-8")
        }
        for (option, value) in options {
            switch option {
            case "socket" where !value.isEmpty: socket = value
            case "tls_ca" where !value.isEmpty: tls = .verified(caFile: value)
            case "tls" where value == "verify": if tls == .off { tls = .verified(caFile: nil) }
            default: throw InvalidValue("The options after ? are socket=PATH, tls=verify and tls_ca=FILE, joined by &.")
            }
        }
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
