/// Why a step stopped, and what the operator can do about it.
package struct SetupError: Error, CustomStringConvertible {
    package let description: String

    init(_ cause: String, fix: String) {
        description = "\(cause)\nFix: \(fix)"
    }
}
