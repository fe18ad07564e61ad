internal import LatchkeyOpenSSL

/// An OpenSSL object that nobody changes while it is in here. OpenSSL lets threads share such an object.
struct Shared: @unchecked Sendable {
    let handle: OpaquePointer?
}

/// Stops the process when OpenSSL cannot give randomness or a digest. No input causes that, and nothing is safe after.
func insist(_ succeeded: Bool, _ service: StaticString) {
    precondition(succeeded, "OpenSSL cannot provide \(service)")
}

/// Runs OpenSSL calls that may fail, and leaves the thread's error queue empty: the database client's TLS code reads
/// the same queue, and would take what is left there for a failure of its own.
func clearingErrors<Result>(_ body: () -> Result) -> Result {
    defer { ERR_clear_error() }
    return body()
}

/// Lends `text` to one of OpenSSL's PEM readers.
func readingPEM<Result>(_ text: String, _ body: (OpaquePointer) -> Result?) -> Result? {
    Array(text.utf8).withUnsafeBytes { bytes in
        clearingErrors {
            guard let count = Int32(exactly: bytes.count), let source = BIO_new_mem_buf(bytes.baseAddress, count)
            else { return nil }
            defer { BIO_free(source) }
            return body(source)
        }
    }
}

/// Given to PEM readers, which would otherwise ask the terminal for the password of an encrypted block.
let noPassword: @convention(c) (UnsafeMutablePointer<CChar>?, Int32, Int32, UnsafeMutableRawPointer?) -> Int32 = {
    _, _, _, _ in -1
}
