internal import CCurl
import Glibc
import OAuth

/// libcurl would not take a request.
struct TransportError: Error, CustomStringConvertible {
    let description: String
}

/// One request in libcurl's hands. It verifies TLS, follows no redirect, uses no proxy and keeps none of the answer.
final class Transfer {
    let handle: UnsafeMutableRawPointer
    private var headers: UnsafeMutablePointer<curl_slist>?
    private let errorText: UnsafeMutablePointer<CChar>
    private var receivedBytes: Int = 0
    private var metPublicAddress: Bool = false

    init(_ request: OutgoingRequest, seconds: Int) throws(TransportError) {
        guard let handle = curl_easy_init() else { throw TransportError(description: "libcurl has no memory.") }
        self.handle = handle
        errorText = .allocate(capacity: Int(CURL_ERROR_SIZE))
        errorText.initialize(repeating: 0, count: Int(CURL_ERROR_SIZE))
        try check(latchkey_curl_set_pointer(handle, CURLOPT_ERRORBUFFER, errorText))
        try restrict(to: seconds)
        if request.url.isPlainHTTP { try keepToPrivateNetwork() }
        try describe(request)
    }

    deinit {
        curl_easy_cleanup(handle)
        curl_slist_free_all(headers)
        errorText.deallocate()
    }

    /// The status decides, even if the rest of the answer was too long or too slow.
    func result(endingWith code: CURLcode) -> AttemptResult {
        switch latchkey_curl_status(handle) {
        case 200..<300: return .accepted
        case let status where (300..<400).contains(status):
            return .failed("It answered \(status), and redirects are not followed.")
        case let status where status >= 400: return .failed("It answered \(status).")
        default:
            guard !metPublicAddress else { return .failed("Plain HTTP goes only to addresses of a private network.") }
            return .failed(
                errorText.pointee == 0 ? String(cString: curl_easy_strerror(code)) : String(cString: errorText))
        }
    }

    private var reference: UnsafeMutableRawPointer { Unmanaged.passUnretained(self).toOpaque() }

    private func restrict(to seconds: Int) throws(TransportError) {
        try set(CURLOPT_TIMEOUT, seconds)
        try set(CURLOPT_NOSIGNAL, 1)
        // Without this, giving up on a slow name server waits for it, and so holds up every other receiver.
        try set(CURLOPT_QUICK_EXIT, 1)
        try set(CURLOPT_PROTOCOLS_STR, "http,https")
        try set(CURLOPT_PROXY, "")
        // OpenSSL's own way to name other authorities, which libcurl would pass over.
        if let file = getenv("SSL_CERT_FILE") { try set(CURLOPT_CAINFO, String(cString: file)) }
        try check(latchkey_curl_set_pointer(handle, CURLOPT_WRITEDATA, reference))
        try check(
            latchkey_curl_set_writer(handle) { _, _, count, reference in
                guard let reference else { return 0 }
                let transfer = Unmanaged<Transfer>.fromOpaque(reference).takeUnretainedValue()
                transfer.receivedBytes += count
                return transfer.receivedBytes <= DeliveryLimits.answerBytes ? count : 0
            })
    }

    /// Looks at the address that is about to be used, since a name can resolve differently each time.
    private func keepToPrivateNetwork() throws(TransportError) {
        try check(latchkey_curl_set_pointer(handle, CURLOPT_OPENSOCKETDATA, reference))
        try check(
            latchkey_curl_set_socket_opener(handle) { reference, _, target in
                guard let reference, let target, let address = target.pointer(to: \.addr) else {
                    return CURL_SOCKET_BAD
                }
                let family = target.pointee.family
                guard PrivateNetwork.contains(socketAddress: address, family: family) else {
                    Unmanaged<Transfer>.fromOpaque(reference).takeUnretainedValue().metPublicAddress = true
                    return CURL_SOCKET_BAD
                }
                return socket(family, target.pointee.socktype, target.pointee.protocol)
            })
    }

    private func describe(_ request: OutgoingRequest) throws(TransportError) {
        for line in request.headers.map({ "\($0): \($1)" }) + ["User-Agent: Latchkey", "Expect:"] {
            guard let longer = curl_slist_append(headers, line) else { return try check(CURLE_OUT_OF_MEMORY) }
            headers = longer
        }
        try check(latchkey_curl_set_pointer(handle, CURLOPT_HTTPHEADER, headers))
        try set(CURLOPT_URL, request.url.description)
        try set(CURLOPT_POSTFIELDSIZE, request.body.count)
        try check(latchkey_curl_set_pointer(handle, CURLOPT_COPYPOSTFIELDS, request.body))
    }

    private func set(_ option: CURLoption, _ number: Int) throws(TransportError) {
        try check(latchkey_curl_set_number(handle, option, number))
    }

    private func set(_ option: CURLoption, _ text: String) throws(TransportError) {
        try check(text.withCString { latchkey_curl_set_pointer(handle, option, $0) })
    }

    private func check(_ code: CURLcode) throws(TransportError) {
        guard code == CURLE_OK else { throw TransportError(description: String(cString: curl_easy_strerror(code))) }
    }
}
