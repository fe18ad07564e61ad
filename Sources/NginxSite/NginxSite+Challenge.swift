extension NginxSite {
    /// A server block that only answers a certificate authority, for hosts that have no certificate yet.
    package static func challengeBlock(for hosts: [String], root: String) -> String {
        Template.fill("challenge", with: ["serverNames": Listening.serverNames(hosts), "root": Template.word(root)])
            + "\n"
    }
}
