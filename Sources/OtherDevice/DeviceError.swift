import LatchkeyWire

/// Why a code was not given out, or not taken.
package enum DeviceError: ExplainedError {
    case notAllowed
    case tooManyCodes
    case tooManyGuesses
    case unknownCode

    package var explanation: Explanation {
        switch self {
        case .notAllowed: (403, "device_not_allowed", "That is not an app that allows a sign-in from another device.")
        case .tooManyCodes: (429, "rate_limited", "Too many codes are waiting. Try again in a few minutes.")
        case .tooManyGuesses: (429, "too_many_guesses", "Too many wrong codes. Try again in ten minutes.")
        case .unknownCode: (404, "unknown_code", "The code is wrong, has expired or has been answered.")
        }
    }
}
