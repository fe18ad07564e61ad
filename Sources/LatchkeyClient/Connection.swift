import Foundation
import LatchkeyProtocol

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

/// Posts operations, and tries again when the server asks for a short wait.
@MainActor
package final class Connection {
    private static let retries: Int = 2
    private static let longestWait: Duration = .seconds(10)
    private static let busyStatuses: Set<Int> = [429, 502, 503, 504]
    private static let loopbackHosts: Set<String?> = ["localhost", "127.0.0.1", "::1"]

    /// Tests replace this, to see each wait and to mend the server during it.
    package var wait: @MainActor (Duration) async throws -> Void = { try await Task.sleep(for: $0) }
    private let base: URL
    private let session: URLSession

    init(base: URL) {
        let configuration = URLSessionConfiguration.ephemeral
        configuration.httpShouldSetCookies = false
        configuration.timeoutIntervalForRequest = 30
        self.base = base
        session = URLSession(configuration: configuration, delegate: RedirectBlocker(), delegateQueue: nil)
    }

    deinit { session.finishTasksAndInvalidate() }

    func post<Answer: Decodable>(_ operation: String, _ body: some Encodable, token: String? = nil) async throws
        -> Answer
    {
        var request = URLRequest(url: try url(of: operation))
        request.httpMethod = "POST"
        request.httpBody = try JSONEncoder().encode(body)
        request.setValue("application/json", forHTTPHeaderField: "Accept")
        request.setValue("application/json", forHTTPHeaderField: "Content-Type")
        request.setValue(token.map { "Bearer \($0)" }, forHTTPHeaderField: "Authorization")

        var retriesLeft = Self.retries
        var serverHasFailed = false
        while true {
            let (data, response) = try await send(request)
            let status = response.statusCode
            guard Self.busyStatuses.contains(status) else {
                return try Self.read(data, status: status, followsServerFailure: serverHasFailed)
            }
            let seconds = response.value(forHTTPHeaderField: "Retry-After").flatMap { UInt32($0) }
            let delay = seconds.map { Duration.seconds($0) }
            guard let delay, delay <= Self.longestWait, retriesLeft > 0 else {
                throw LatchkeyError.unavailable(retryAfter: delay)
            }
            retriesLeft -= 1
            if status != 429 { serverHasFailed = true }
            try await wait(delay)
        }
    }

    static func isPrivate(_ url: URL) -> Bool {
        url.scheme == "https" || (url.scheme == "http" && loopbackHosts.contains(url.host))
    }

    private func url(of operation: String) throws -> URL {
        var parts = URLComponents(url: base, resolvingAgainstBaseURL: true)
        if parts?.path.hasSuffix("/") == false { parts?.path += "/" }
        parts?.query = "operation=\(operation)"
        guard Self.isPrivate(base), let url = parts?.url else {
            throw LatchkeyError.wrongServer("Latchkey's URL must start with https://, or http://localhost.")
        }
        return url
    }

    private func send(_ request: URLRequest) async throws -> (Data, HTTPURLResponse) {
        try Task.checkCancellation()
        do {
            let (data, response) = try await session.data(for: request)
            guard let response = response as? HTTPURLResponse else { throw URLError(.badServerResponse) }
            return (data, response)
        } catch {
            try Task.checkCancellation()
            throw LatchkeyError.offline((error as? URLError)?.code ?? .unknown)
        }
    }

    private static func read<Answer: Decodable>(_ data: Data, status: Int, followsServerFailure: Bool) throws -> Answer
    {
        let decoder = JSONDecoder()
        decoder.dateDecodingStrategy = .iso8601
        if status == 200, let answer = try? decoder.decode(Answer.self, from: data) { return answer }
        guard let error = try? decoder.decode(ErrorAnswer.self, from: data) else {
            throw LatchkeyError.wrongServer("The answer (HTTP \(status)) is not Latchkey's. Check the server's URL.")
        }
        guard error.code != "not_signed_in" else { throw LatchkeyError.signedOut }
        throw LatchkeyError.refused(
            Refusal(code: error.code, message: error.error, status: status, followsServerFailure: followsServerFailure))
    }
}

/// A redirect would carry the token or a recovery code to another address.
private final class RedirectBlocker: NSObject, URLSessionTaskDelegate {
    func urlSession(
        _ session: URLSession, task: URLSessionTask, willPerformHTTPRedirection response: HTTPURLResponse,
        newRequest request: URLRequest, completionHandler: @escaping @Sendable (URLRequest?) -> Void
    ) {
        completionHandler(nil)
    }
}
