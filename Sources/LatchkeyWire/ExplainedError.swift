/// An error that says how it is reported. Operations, commands and events all go by this, and need know no more of it.
package protocol ExplainedError: Error, CustomStringConvertible {
    /// An HTTP status, a stable name for the cause, and a sentence that the client may be shown.
    typealias Explanation = (status: Int, code: String, sentence: String)

    var explanation: Explanation { get }
    /// What a failed check wanted and what it was given. Only the operator is told.
    var mismatch: (expected: String?, received: String?) { get }
}

extension ExplainedError {
    package var code: String { explanation.code }
    /// An error may have more to tell the operator than its sentence. Commands and the log show this.
    package var description: String { explanation.sentence }
    package var mismatch: (expected: String?, received: String?) { (nil, nil) }
}
