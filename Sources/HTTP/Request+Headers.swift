import LatchkeyWire

extension Request {
    /// Whether it came over the listener that nginx keeps for metrics and readiness. No client can set this parameter.
    package var isPrivate: Bool { self["LATCHKEY_PRIVATE"] == "1" }

    /// Whether nginx is asking on behalf of a gated location. No client can set this parameter.
    package var isGateCheck: Bool { self["LATCHKEY_GATE"] == "1" }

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
