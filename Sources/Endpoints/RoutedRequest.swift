import Accounts
import HTTP

/// A request whose endpoint has been sought and whose arguments have been read. Its guard and handler have yet to run.
final class RoutedRequest {
    enum Outcome {
        /// With the cookies that the request brought.
        case reply(Reply, Cookies)
        case failure(APIError)

        var isSuccess: Bool { if case .reply(let reply, _) = self { reply.failure == nil } else { false } }
    }

    let request: Request
    let id: String
    let origin: RequestOrigin
    let endpoint: Endpoint?
    /// A failure if the request is refused already.
    private let context: Result<RequestContext, APIError>

    init(
        _ request: Request, id: String, origin: RequestOrigin, endpoint: Endpoint?,
        context: Result<RequestContext, APIError>
    ) {
        self.request = request
        self.id = id
        self.origin = origin
        self.endpoint = endpoint
        self.context = context
    }

    var mayWrite: Bool { endpoint?.writes == true }
    /// Nil until the guard or the handler has used a service.
    var work: Work? { try? context.get().startedWork }

    /// Whatever goes wrong here goes wrong again in `run`, which reports it.
    func announce() {
        try? endpoint?.batching?.announce(context.get())
    }

    func run() -> Outcome {
        do {
            let context = try context.get()
            guard let reply = try endpoint?.answer(context) else { throw APIError.notFound }
            return .reply(reply, context.cookies)
        } catch {
            return .failure(APIError(error))
        }
    }
}
