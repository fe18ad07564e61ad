/// Every check goes through here, so that an explanation can list the checks that really ran.
package struct Checklist {
    private let onPass: ((VerificationError.Check) -> Void)?

    package init(onPass: ((VerificationError.Check) -> Void)? = nil) {
        self.onPass = onPass
    }

    func require(
        _ holds: Bool, else check: VerificationError.Check, _ reason: @autoclosure () -> String,
        expected: @autoclosure () -> String? = nil, received: @autoclosure () -> String? = nil
    ) throws(VerificationError) {
        guard holds else { throw VerificationError(check, reason(), expected: expected(), received: received()) }
        onPass?(check)
    }
}
