/// What one of Latchkey's nginx files should hold, beside what it holds.
package struct PlannedFile {
    /// Directives that serve or protect something. Dropping one of the operator's could close a site, or open one.
    private static let weightyNames: Set<String> = [
        "location", "include", "allow", "deny", "auth_basic", "auth_request", "ssl_verify_client", "proxy_pass",
    ]

    package let path: String
    /// Nil for the block of an app.
    package let part: NginxSite.Part?
    let text: String
    let existing: ConfigurationFile?

    package var isMissing: Bool { existing?.bytes.isEmpty ?? true }
    /// Whether nginx would behave differently with the planned text.
    package var isStale: Bool { existing?.directives != Directive.all(in: text) }
    var needsWriting: Bool { existing?.bytes != Array(text.utf8) }

    /// The hosts that the file is to serve, and does not serve yet.
    var newHosts: [String] {
        let served = existing.flatMap { PartLabel(of: $0) == nil ? nil : $0.arguments(of: "server_name") } ?? []
        let planned = Directive.all(in: text).filter { $0.name == "server_name" }.flatMap(\.arguments)
        return planned.filter { !served.contains($0) }
    }

    /// Why overwriting the file would lose something of the operator's, if it would.
    package var objection: String? {
        guard let existing, isStale, !existing.directives.isEmpty else { return nil }
        if let label = PartLabel(of: existing) { return label.matches(existing) ? nil : "\(path) has been edited." }
        guard part?.isSnippet == true else { return "\(path) was not written by latchkey nginx --install." }
        let planned = Directive.all(in: text)
        let added = existing.directives.first { Self.weightyNames.contains($0.name) && !planned.contains($0) }
        return added.map { "\(path) has been edited: it has \"\($0)\"." }
    }
}
