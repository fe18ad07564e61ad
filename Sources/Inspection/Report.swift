import LatchkeyWire
import PasskeyVerifier

extension Inspection {
    /// The decoded response, each check and the verdict, as lines that are safe to print on a terminal.
    package var report: [String] {
        let sections = subject.decodedSections + [Section("Checks", checkRows), conclusion]
        return Array(sections.filter { !$0.rows.isEmpty }.map(\.lines).joined(separator: [""]))
    }

    private var checkRows: [Section.Row] {
        var shown = passedChecks
        if case .authentication(_, _, _, let userHandle) = subject.ceremony {
            // These compared the response with itself, since the case has nothing else to offer.
            shown.removeAll { $0 == .credentialIDMismatch || ($0 == .userHandleMismatch && userHandle == nil) }
        }
        return shown.map { ("ok", $0.requirement) }
            + [failure].compactMap { $0.map { ("FAILED", $0.check.requirement) } }
    }

    private var conclusion: Section {
        switch verdict {
        case .registered(let result):
            let trust = result.trusted ? "yes" : "no, since the case gives no roots"
            return Section(
                "Accepted", [("attestation", "valid, of type \(result.attestationType.rawValue)"), ("trusted", trust)])
        case .authenticated(let result, let algorithm):
            let counter = result.counterRegressed ? "did not rise, which a synced passkey may do" : nil
            return Section("Accepted", [("signature", "valid, by \(algorithm.name)"), ("counter", counter)])
        case .refused(let error):
            let diagnosis = Diagnosis(error: error, subject: subject)
            return Section(
                "Refused: \(error.reason)",
                [
                    ("code", error.check.rawValue), ("expected", diagnosis.expected ?? error.check.requirement),
                    ("received", diagnosis.received),
                    ("likely cause", diagnosis.likelyCause),
                ])
        }
    }
}

/// A heading over rows of labelled values. A row without a value is left out.
struct Section {
    typealias Row = (label: String, value: String?)

    private static let valueLimit: Int = 2000

    let heading: String
    let rows: [Row]

    init(_ heading: String, _ rows: [Row]) {
        self.heading = heading
        self.rows = rows.filter { $0.value != nil }
    }

    var lines: [String] {
        let width = rows.map(\.label.count).max() ?? 0
        let body = rows.map { label, value in
            let text = value?.clipped(to: Self.valueLimit) ?? ""
            let padding = String(repeating: " ", count: width - label.count)
            return "  \(label)\(padding)  \(text)\(text == value ? "" : "…")"
        }
        return ([heading] + body).map(\.printable)
    }
}
