internal import CCurl

private let isCurlStarted: Bool = latchkey_curl_start() == CURLE_OK

/// Carries many requests at once on the calling thread, so that one which hangs holds up no other.
final class Transport<Tag> {
    private let handle: UnsafeMutableRawPointer
    private var transfers: [UnsafeMutableRawPointer: (transfer: Transfer, tag: Tag)] = [:]

    init() throws(TransportError) {
        guard isCurlStarted, let handle = curl_multi_init() else {
            throw TransportError(description: "libcurl did not start.")
        }
        self.handle = handle
    }

    deinit {
        for transfer in transfers.keys { curl_multi_remove_handle(handle, transfer) }
        transfers = [:]
        curl_multi_cleanup(handle)
    }

    /// The tags of the requests that are under way.
    var underWay: [Tag] { transfers.values.map { $0.tag } }

    func start(_ request: OutgoingRequest, seconds: Int, tag: Tag) throws(TransportError) {
        let transfer = try Transfer(request, seconds: seconds)
        try check(curl_multi_add_handle(handle, transfer.handle))
        transfers[transfer.handle] = (transfer, tag)
    }

    /// Works on the requests until some have ended or the time is up.
    func results(within limit: Duration) throws(TransportError) -> [(tag: Tag, result: AttemptResult)] {
        let deadline = ContinuousClock.now + limit
        while true {
            var running: Int32 = 0
            try check(curl_multi_perform(handle, &running))
            let ended = takeEnded()
            let milliseconds = Int32(max(.zero, deadline - .now) / .milliseconds(1))
            guard ended.isEmpty, milliseconds > 0 else { return ended }
            try check(curl_multi_poll(handle, nil, 0, milliseconds, nil))
        }
    }

    private func takeEnded() -> [(tag: Tag, result: AttemptResult)] {
        var ended: [(tag: Tag, result: AttemptResult)] = []
        var left: Int32 = 0
        while let message = curl_multi_info_read(handle, &left)?.pointee {
            guard message.msg == CURLMSG_DONE, let (transfer, tag) = transfers.removeValue(forKey: message.easy_handle)
            else { continue }
            curl_multi_remove_handle(handle, transfer.handle)
            ended.append((tag, transfer.result(endingWith: message.data.result)))
        }
        return ended
    }

    private func check(_ code: CURLMcode) throws(TransportError) {
        guard code == CURLM_OK else { throw TransportError(description: String(cString: curl_multi_strerror(code))) }
    }
}

extension OutgoingRequest {
    /// Sends it once, outside the outbox, and waits for the answer.
    func sendNow() throws(TransportError) -> AttemptResult {
        let transport = try Transport<Void>()
        try transport.start(self, seconds: DeliveryLimits.retrySeconds, tag: ())
        while true {
            if let ended = try transport.results(within: .seconds(1)).first { return ended.result }
        }
    }
}
