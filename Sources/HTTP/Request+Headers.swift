import LatchkeyWire

extension Request {
    /// Whether it came over the listener that nginx keeps for metrics and readiness. No client can set this parameter.
    package var isPrivate: Bool { self["LATCHKEY_PRIVATE"] == "1" }

    /// Whether a proxy sent it on behalf of a gated app. No client can set this parameter.
    package var isForGate: Bool { self["LATCHKEY_GATE"] != nil }

    /// The path and the query of the visitor's request to that app.
    package var gatedURI: String? { self["LATCHKEY_GATE_URI"] }

    /// Whether nginx's `auth_request` is asking, which takes only the status and the headers of the answer.
    package var isGateCheck: Bool { isForGate && self["LATCHKEY_GATE_DIRECT"] == nil }

    /// What follows `Bearer` in the `Authorization` header.
    package var bearerToken: String? {
        let scheme = "bearer "
        guard let header = self["HTTP_AUTHORIZATION"]?.utf8,
            String(Substring(header.prefix(scheme.utf8.count))).asciiLowercased == scheme
        else { return nil }
        return String(Substring(header.dropFirst(scheme.utf8.count))).trimmed
    }

    /// Whether a browser will show the answer to a person. Some HTTP libraries also accept HTML, so without the
    /// browser's own word for it, only a request that cannot be a call to the API counts.
    package var isPageView: Bool {
        guard !isGateCheck, accepts("text/html") else { return false }
        if let mode = self["HTTP_SEC_FETCH_MODE"] { return mode == "navigate" }
        return method == "GET" && query.isEmpty && self["HTTP_AUTHORIZATION"] == nil
    }

    package func accepts(_ mediaType: String) -> Bool {
        values(of: "HTTP_ACCEPT").contains { $0.lowercased().firstRange(of: mediaType) != nil }
    }
}
