internal import LatchkeyOpenSSL

/// Collects an `OSSL_PARAM` list. OpenSSL keeps pointers to names and values until the list is made, so this owns them.
final class ParameterBuilder {
    private let handle: OpaquePointer? = OSSL_PARAM_BLD_new()
    private var strings: [UnsafeMutablePointer<CChar>?] = []
    private var numbers: [BigNumber] = []
    private var isComplete: Bool = true

    deinit {
        OSSL_PARAM_BLD_free(handle)
        for string in strings { latchkey_free(string) }
    }

    func add(_ name: String, text: String) {
        guard let handle, let name = keep(name), let text = keep(text),
            OSSL_PARAM_BLD_push_utf8_string(handle, name, text, 0) == 1
        else { return isComplete = false }
    }

    func add(_ name: String, number bytes: [UInt8]) {
        guard let handle, let name = keep(name), let number = BigNumber(bytes),
            OSSL_PARAM_BLD_push_BN(handle, name, number.handle) == 1
        else { return isComplete = false }
        numbers.append(number)
    }

    /// False if the list cannot be made, else what `body` says.
    func withParameters(_ body: (UnsafeMutablePointer<OSSL_PARAM>) -> Bool) -> Bool {
        guard isComplete, let handle, let parameters = OSSL_PARAM_BLD_to_param(handle) else { return false }
        defer { OSSL_PARAM_free(parameters) }
        return withExtendedLifetime(self) { body(parameters) }
    }

    private func keep(_ text: String) -> UnsafeMutablePointer<CChar>? {
        let copy = CRYPTO_strdup(text, nil, 0)
        strings.append(copy)
        return copy
    }
}
