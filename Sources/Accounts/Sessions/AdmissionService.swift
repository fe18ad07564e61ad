import FoundationEssentials
import LatchkeyWire
import MariaDB

/// What a gated location, or a caller of `verify`, requires of a session.
package struct Requirements: Sendable {
    /// A member of any of these is admitted, and `*` stands for any account. An empty list admits nobody, so that a
    /// slip in a site's configuration closes it.
    package let groups: [String]
    /// The most seconds since the last passkey check.
    package let maxAge: Int?
    /// Whether nginx's configuration supplied these. Any link can make a browser ask about any other text.
    let isConfigured: Bool

    /// `group` is one name, or several with commas between them.
    package init(group: String, maxAge: Int?, isConfigured: Bool) {
        groups = GroupName.list(column: group).compactMap { (try? GroupName.orEveryone($0)) ?? $0.trimmed.nonEmpty }
        self.maxAge = maxAge
        self.isConfigured = isConfigured
    }
}

/// Decides whether a visitor may pass the gate.
package struct AdmissionService: Service {
    /// So much of a list of groups fits in an event's detail.
    private static let recordedListLength: Int = 400

    package let work: Work

    package func admit(_ visitor: any Visitor, by required: Requirements, to app: String? = nil) throws {
        guard let refusal = refusal(of: visitor, by: required) else { return }
        if refusal == .notInGroup { recordDenial(of: visitor, by: required, at: app) }
        throw refusal
    }

    /// Decides, and records nothing.
    package func refusal(of visitor: any Visitor, by required: Requirements) -> Refusal? {
        guard visitor.isAdmitted(byAnyOf: required.groups) else { return .notInGroup }
        if let maxAge = required.maxAge, !visitor.wasChecked(since: now - TimeInterval(maxAge)) {
            return .freshCheckRequired
        }
        return nil
    }

    /// Stores about one event a minute for an account, since one page may ask for many files.
    private func recordDenial(of visitor: any Visitor, by required: Requirements, at app: String?) {
        var event = work.audit.event(.verify)
        (event.userID, event.isProven) = (visitor.account.id, true)
        event.refusal = Refusal.notInGroup
        event.appID = app
        if required.isConfigured {
            let list = required.groups.joined(separator: ",").clipped(to: Self.recordedListLength)
            event.detail = "needs the group \"\(list)\""
        }
        let id = visitor.account.id
        work.site.bookkeeper.note(about: "denial of \(id)") { [event] database in
            guard try !database.events.latest(of: id, is: .verify, after: event.at - 60) else { return }
            try database.events.insert([event])
        }
    }
}
