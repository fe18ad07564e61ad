/// Why a setting or an argument cannot be used, and what to write instead.
package struct InvalidValue: ExplainedError, Equatable {
    package let description: String

    package var explanation: Explanation { (400, "invalid_argument", description) }

    package init(_ description: String) {
        self.description = description
    }
}
