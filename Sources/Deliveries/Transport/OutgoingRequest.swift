import OAuth

/// A POST to a receiver.
package struct OutgoingRequest: Sendable {
    let url: ReceiverURL
    let headers: KeyValuePairs<String, String>
    let body: [UInt8]

    package init(to url: ReceiverURL, headers: KeyValuePairs<String, String>, body: [UInt8]) {
        self.url = url
        self.headers = headers
        self.body = body
    }
}

/// How one attempt ended.
package enum AttemptResult: Sendable, Equatable {
    /// The receiver answered with a 2xx status.
    case accepted
    case failed(String)
}
