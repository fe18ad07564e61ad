/// Something in the operator's own nginx files that Latchkey's text cannot make safe.
package struct LayoutFault: Sendable, CustomStringConvertible {
    package let problem: String
    package let fix: String
    /// False if nobody gets anything that they should not.
    package let isSevere: Bool

    init(_ problem: String, fix: String, isSevere: Bool = true) {
        self.problem = problem
        self.fix = fix
        self.isSevere = isSevere
    }

    package var description: String { "\(problem)\n  Fix: \(fix)" }
}
