/// What a server block or a location does, as far as the gate is concerned.
extension Block {
    static let checkPath: String = "/.latchkey/check"

    var isGated: Bool { effective("auth_request").last?.arguments == [Self.checkPath] }
    var isOptional: Bool { effective("auth_request").last?.arguments == ["/.latchkey/identify"] }

    /// Whether it has the part `server`.
    var servesLatchkey: Bool { hasLocation("/.latchkey/pool") }

    /// Whether its own lines say that it is to be open, so that nobody has merely forgotten it.
    var opensItself: Bool { !isGated && (!own("auth_request").isEmpty || includes(.public)) }

    /// The values of its own `set` lines for the gate's group and maximum age.
    var limits: [String: String] {
        let pairs = ["$latchkey_group", "$latchkey_max_age"].compactMap { name in value(of: name).map { (name, $0) } }
        return Dictionary(uniqueKeysWithValues: pairs)
    }

    /// Whether no visitor gets anything from it.
    var refusesEveryone: Bool {
        let deniesAll = own("allow").isEmpty && own("deny").contains { $0.arguments == ["all"] }
        let returnsError = own("return").contains { $0.status >= 400 }
        return !effective("internal").isEmpty || returnsError || (deniesAll && own("return").isEmpty)
    }

    var passesToApp: Bool { lines.contains { $0.name.hasSuffix("_pass") } }

    /// Whether the lines that it has or inherits for its app are Latchkey's too. True if it has no app.
    var replacesIdentityHeaders: Bool {
        let directives = [
            "proxy_pass": "proxy_set_header", "grpc_pass": "grpc_set_header", "fastcgi_pass": "fastcgi_param",
            "uwsgi_pass": "uwsgi_param", "scgi_pass": "scgi_param",
        ]
        return lines.compactMap { directives[$0.name] }.allSatisfy { effective($0).contains(where: \.isLatchkeys) }
    }

    /// False for a server block that only redirects, apart from Latchkey's own paths and a certificate's challenge.
    var servesContent: Bool {
        let leadsAway = { (block: Block) in block.own("return").contains { $0.status >= 300 } }
        guard !leadsAway(self) else { return false }
        return !hasLocation("/")
            || locations.contains { location in
                let isChallenge =
                    LocationPattern(of: location).start.hasPrefix("/.well-known/") && !location.passesToApp
                return !location.isLatchkeys && !isChallenge && !leadsAway(location)
            }
    }

    /// The operator's directives that nginx runs before it checks access, those in an `if` too.
    var rewriting: [Line] { Self.rewriting(in: lines[...]) }

    static func rewriting(in lines: ArraySlice<Line>) -> [Line] {
        lines.filter { !$0.isLatchkeys }.flatMap { line in
            line.name == "if"
                ? line.block?.rewriting ?? [] : ["rewrite", "return", "break"].contains(line.name) ? [line] : []
        }
    }

    /// Whether it sets each variable that `other` does. A different value is the operator's choice.
    func repeatsLimits(of other: Block) -> Bool { Set(other.limits.keys).isSubset(of: limits.keys) }

    func value(of variable: String) -> String? { own("set").last { $0.arguments.first == variable }?.arguments.last }

    func includes(_ part: NginxSite.Part) -> Bool {
        own("include").contains { $0.directive.description.hasSuffix("latchkey-\(part.rawValue).conf") }
    }
}

extension Block.Line {
    /// Of a `return`, or of a `rewrite` that redirects. Zero for any other line.
    var status: Int {
        if name == "return" { return arguments.first.flatMap { Int($0) } ?? 302 }
        let redirects =
            ["redirect", "permanent"].contains(arguments.last) || arguments.dropFirst().first?.contains("://") == true
        return name == "rewrite" && redirects ? 302 : 0
    }
}
