import Harness
import SoftwareAuthenticator
import Testing

/// A finish that has got people into other servers. Each starts valid and breaks one thing.
struct FieldRefusal: Sendable, CustomTestStringConvertible {
    /// Is given a device whose user has signed up, and returns the answer to the bad finish.
    typealias Attempt = @Sendable (ScriptedDevice) throws -> HTTPResponse

    let testDescription: String
    let status: Int
    /// A closure, since a replay is told apart from a wrong account only where no user was named.
    let code: @Sendable (ScriptedClient) -> String
    let attempt: Attempt
    /// Leaves out the clients whose wire format cannot express the fault.
    private(set) var clients: [ScriptedClient] = ScriptedClient.allCases

    init(_ name: String, _ status: Int, _ code: String, ifNamed namedCode: String? = nil, _ attempt: @escaping Attempt)
    {
        (testDescription, self.status, self.attempt) = (name, status, attempt)
        self.code = { $0.namesUserAtSignIn ? namedCode ?? code : code }
    }

    func only(where applies: (ScriptedClient) -> Bool) -> FieldRefusal {
        var copy = self
        copy.clients = clients.filter(applies)
        return copy
    }

    static func signUp(
        _ name: String, _ code: String, _ spoil: @escaping @Sendable (inout RegistrationDraft) -> Void
    ) -> FieldRefusal {
        FieldRefusal("sign-up: \(name)", 400, code) { user in
            let newcomer = try ScriptedDevice(user.client)
            return try newcomer.send(newcomer.registration(spoil))
        }
    }

    static func signIn(
        _ name: String, _ code: String, _ spoil: @escaping @Sendable (inout AssertionDraft) -> Void
    ) -> FieldRefusal {
        FieldRefusal("sign-in: \(name)", 401, code) { try $0.send($0.assertion(spoil)) }
    }

    /// A fault in the parts that both ceremonies have.
    static func either(
        _ name: String, _ code: String,
        _ spoil: @escaping @Sendable (inout ClientDataDraft, inout AuthenticatorDataDraft) -> Void
    ) -> [FieldRefusal] {
        [signUp(name, code) { spoil(&$0.client, &$0.data) }, signIn(name, code) { spoil(&$0.client, &$0.data) }]
    }
}
