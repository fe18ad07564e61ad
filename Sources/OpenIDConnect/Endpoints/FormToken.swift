import Accounts
import Endpoints
import LatchkeyCrypto
import LatchkeyWire
import OAuth
import OtherDevice

/// A hidden field which shows that a form was posted from our page, in this session, to this address.
///
/// It is a MAC of the address under the session cookie, which no other site can read. So nothing is stored.
struct FormToken {
    private static let name: String = "form_token"

    let action: String
    private let value: String

    init(for action: String, in context: RequestContext) {
        self.action = action
        // Without a cookie there is no session to act on, and a random key makes a token that nothing matches.
        let cookie = context.cookies.session?.text ?? context.deviceSecret?.text
        let key = cookie.map { Array($0.utf8) } ?? SecureRandom.bytes(32)
        value = Base64.url(HMACKey(key).tag(Array(action.utf8)))
    }

    var fields: [(name: String, value: String)] { [(Self.name, value)] }

    func wasPosted(in context: RequestContext) -> Bool {
        guard let posted = try? context.request.form().optional(Self.name) else { return false }
        return ConstantTime.equal(Array(posted.utf8), Array(value.utf8))
    }
}
