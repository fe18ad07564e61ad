/// The text that decides what passes between a gated app and its visitor. No setting changes it.
enum Snippets {
    /// The headers by which an app tells a CDN to cache, whatever `Cache-Control` says.
    static let cdnHeaders: [String] = [
        "CDN-Cache-Control", "Cloudflare-CDN-Cache-Control", "Surrogate-Control", "Edge-Control",
    ]

    private static let identityHeaders: [String] = ["User-Id", "Username", "Display-Name", "Email", "Groups"]
        .map { "Latchkey-" + $0 }
    /// Each step takes out one run of neighbouring cookies, and a browser holds no more runs than this.
    private static let cookieSteps: Int = 4

    static var gate: String { Template.fill("gate", with: ["partMissing": partMissing, "gating": gating]) }

    static var optional: String {
        Template.fill("optional", with: ["partMissing": partMissing, "results": results, "headers": checkedHeaders])
    }

    static var `public`: String { Template.fill("public", with: ["headers": requestHeaders(naming: false)]) }

    /// The lines that gate a location, or a whole server block.
    static var gating: String { Template.fill("gating", with: ["results": results, "headers": checkedHeaders]) }

    static var caching: String {
        let maps = cdnHeaders.indices.map { index in
            "map $latchkey_asked:$latchkey_cacheable $latchkey_cdn\(index) { 1:on $upstream_http_\(variable(cdnHeaders[index])); }"
        }
        return Template.fill("caching", with: ["cdnMaps": maps.joined(separator: "\n"), "cacheHeaders": cacheHeaders])
    }

    static var cacheHeaders: String {
        let cdn = cdnHeaders.indices.map { "add_header \(cdnHeaders[$0]) $latchkey_cdn\($0) always;" }
        return (["add_header Cache-Control $latchkey_private always;"] + cdn).joined(separator: "\n")
    }

    /// These give `$latchkey_jar`: the request's cookies, without Latchkey's.
    static var cookieMaps: String {
        let run = #"(?:; *(?:__Host-|__Secure-)?latchkey_\w+=[^;]*+)++"#
        let inputs = ["\";$http_cookie\""] + (1...cookieSteps).map { "$latchkey_jar\($0)" }
        let steps = (1...cookieSteps).map { step in
            "map \(inputs[step - 1]) \(inputs[step]) { \"~^(.*?)\(run)(.*)$\" $1$2; default \(inputs[step - 1]); }"
        }
        return (steps + ["map \(inputs[cookieSteps]) $latchkey_jar { \"~^; *(.+)$\" $1; }"]).joined(separator: "\n")
    }

    private static var partMissing: String { Template.fill("part-missing", with: [:]) }

    private static var results: String {
        let lines = identityHeaders.map(variable).map { "auth_request_set $\($0) $upstream_http_\($0);" }
        return Template.fill("results", with: ["identity": lines.joined(separator: "\n")])
    }

    private static var checkedHeaders: String {
        let hidden = ["proxy", "grpc", "fastcgi", "uwsgi", "scgi"].flatMap { module in
            cdnHeaders.map { "\(module)_hide_header \($0);" }
        }
        return requestHeaders(naming: true) + "\n\n" + hidden.joined(separator: "\n")
    }

    private static func requestHeaders(naming namesVisitor: Bool) -> String {
        let identity = identityHeaders.map { (name: $0, value: namesVisitor ? "$" + variable($0) : "\"\"") }
        let secrets = [(name: "Cookie", value: "$latchkey_jar"), (name: "Authorization", value: "$latchkey_auth")]
        let headers = ["proxy", "grpc"].map { module in
            (identity + secrets).map { "\(module)_set_header \($0.name) \($0.value);" }
                + identityHeaders.flatMap(underscoredSpellings).map { "\(module)_set_header \($0) \"\";" }
        }
        let parameters = ["fastcgi", "uwsgi", "scgi"].map { module in
            let start = { (name: String) in "\(module)_param HTTP_\(variable(name).uppercased())" }
            return identity.map { "\(start($0.name)) \($0.value);" }
                + secrets.map { "\(start($0.name)) \($0.value) if_not_empty;" }
        }
        let lines = (headers + parameters).map { $0.joined(separator: "\n") }.joined(separator: "\n\n")
        return Template.fill("request-headers", with: ["lines": lines, "userID": identity[0].value])
    }

    /// PHP and WSGI read these as the header itself, and a block with `underscores_in_headers` lets them through.
    private static func underscoredSpellings(of header: String) -> [String] {
        let words = header.split(separator: "-").map(String.init)
        return words.dropFirst().reduce([words[0]]) { starts, word in
            starts.flatMap { ["\($0)-\(word)", "\($0)_\(word)"] }
        }
        .filter { $0 != header }
    }

    private static func variable(_ header: String) -> String { header.lowercased().replacing("-", with: "_") }
}
