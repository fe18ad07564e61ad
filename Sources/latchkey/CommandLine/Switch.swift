/// A pair of options, `--NAME` and `--no-NAME`.
struct Switch: Sendable {
    let on: Option
    let off: Option

    init(_ name: String, _ help: String) {
        on = Option(name, help: help)
        off = Option("no-" + name, help: "Turn --\(name) off, and end whatever it has let in")
    }

    /// Nil if neither is given.
    func value(in arguments: Arguments) throws(UsageError) -> Bool? {
        guard arguments.has(on) else { return arguments.has(off) ? false : nil }
        guard !arguments.has(off) else { throw UsageError("Give --\(on.name) or --\(off.name), not both.") }
        return true
    }
}
