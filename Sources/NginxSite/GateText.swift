import Settings

/// What the gate needs in a server block: the locations that ask the pool, and those that answer a refused visitor.
struct GateText {
    private let settings: Settings

    init(_ settings: Settings) { self.settings = settings }

    /// For a host in the settings' origins, where single locations are gated.
    func forLocations(setsExpires: Bool, answersProxies: Bool) -> String {
        let forward = Self.check(asking: Template.fill("forward-parameters", with: [:]))
        let outside =
            answersProxies
            ? Template.fill(
                "direct", with: ["pattern": #"^/\.latchkey/forward/(?<latchkey_app>.+)$"#, "check": forward])
            : Template.fill("no-forwarding", with: [:])
        return support(
            Self.check(of: "location"), outside: outside, signInPath: settings.basePath, setsExpires: setsExpires,
            readsAllHeaders: answersProxies)
    }

    /// For a gated host.
    func gateServer(setsExpires: Bool) -> String {
        let check = Self.check(of: "host")
        let outside = Template.fill(
            "direct", with: ["pattern": #"^/\.latchkey/(?:sign-in|callback|sign-out)$"#, "check": check])
        let support = support(check, outside: outside, signInPath: "/.latchkey/sign-in", setsExpires: setsExpires)
        return Template.fill(
            "gate-server",
            with: ["gateSupport": support, "cookies": Template.fill("cookies", with: [:]), "gating": Snippets.gating])
    }

    private func support(
        _ check: String, outside: String, signInPath: String, setsExpires: Bool, readsAllHeaders: Bool = false
    ) -> String {
        var values = [
            "check": check, "outsidePaths": outside, "signInPath": signInPath,
            "refusalHeaders": Template.fill("refusal-headers", with: [:]),
        ]
        if !readsAllHeaders { values["misdirected"] = Template.fill("misdirected", with: [:]) }
        if setsExpires { values["expires"] = Template.fill("expires", with: [:]) }
        if let sources = Template.lines(settings.site.trustedProxies.map { "set_real_ip_from \($0);" }) {
            values["trustedProxies"] = Template.fill("trusted-proxies", with: ["realIPSources": sources])
        }
        return Template.fill("gate-support", with: values)
    }

    private static func check(of place: String) -> String {
        check(asking: Template.fill("check-parameters", with: ["place": place]))
    }

    private static func check(asking parameters: String) -> String {
        Template.fill("check", with: ["gateParameters": parameters, "fastcgi": Template.fill("fastcgi", with: [:])])
    }
}
