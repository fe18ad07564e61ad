import Accounts
import HTTP
import LatchkeyWire
import MariaDB
import PasskeyVerifier

/// Any failure, as a client is told of it.
package struct APIError: Error {
    package static let notFound: APIError = APIError(404, "not_found", "Latchkey has nothing at this path.")
    package static let bodyTooLarge: APIError = APIError(413, "body_too_large", "The request body is over 256 KiB.")
    package static let foreignOrigin: APIError = APIError(
        403, "foreign_origin", "Requests from this origin are not allowed.")
    static let missingOperation: APIError = APIError(
        400, "missing_operation", "The query must name an operation, as in ?operation=login.")
    static let unknownOperation: APIError = APIError(400, "unknown_operation", "There is no operation of that name.")
    package static let overloaded: APIError = APIError(
        503, "overloaded", "The server is too busy. Try again in a moment.")

    package internal(set) var status: Int
    package let code: String
    package let message: String
    package var headers: [(name: String, value: String)]
    /// For the operator's log only.
    package var cause: String?

    package init(_ status: Int, _ code: String, _ message: String, headers: [(name: String, value: String)] = []) {
        self.status = status
        self.code = code
        self.message = message
        self.headers = headers
    }

    package init(_ error: any Error) {
        switch error {
        case let error as APIError:
            self = error
        case let error as VerificationError:
            self.init(Refusal.verification(error))
        case let error as any ExplainedError:
            let (status, code, sentence) = error.explanation
            self.init(status, code, sentence)
            if error.description != sentence { cause = error.description }
            if case (let expected, let received?) = error.mismatch {
                cause = "expected \(expected ?? "another"), received \(received)"
            }
        case let error as DatabaseError where error.isOutage || error.kind == .conflict:
            let problem = error.obstacle?.problem ?? "The database is not answering."
            self.init(503, "unavailable", problem + " Try again in a moment.")
            cause = error.description
        case let error as SchemaError:
            self.init(503, "unavailable", "The database is not ready.")
            cause = error.description
        default:
            self.init(500, "internal_error", "Something went wrong on the server. Its log has the cause.")
            cause = "\(error)"
        }
    }

    package var response: Response {
        var response = Response.json(["error": message, "code": code], status: status)
        if status == 503 { response.add("Retry-After", "1") }
        // nginx passes on only the first challenge of a gate's check.
        let hasOwnChallenge = headers.contains { $0.name == "WWW-Authenticate" }
        if status == 401, !hasOwnChallenge { response.add("WWW-Authenticate", "Bearer") }
        response.headers += headers
        return response
    }
}
