import Endpoints

/// Every value of `?operation=`. docs/reference/api.md describes them.
package enum Operations {
    /// The PassKeysDemo app sends even its changes by GET. Other sites cannot abuse that, since a GET needs the token.
    private static let getOrPost: [String] = ["GET", "POST"]

    package static let endpoints: [Endpoint] =
        demoEndpoints + ownEndpoints + AdminOperations.endpoints + TokenOperations.endpoints

    /// The app that calls these sends members that Latchkey has no use for.
    private static let demoEndpoints: [Endpoint] = [
        .lenient("createUser", alias: "create", methods: getOrPost, access: .anyone) {
            try ($0.arguments.finishesCeremony ? SignUpOperations.finish : SignUpOperations.begin)($0, $1)
        }.batched(as: .signUp),
        .lenient("login", methods: getOrPost, access: .anyone) {
            try ($0.arguments.finishesCeremony ? SignInOperations.finish : SignInOperations.begin)($0, $1)
        }.batched(as: .signIn).openToSites,
        .lenient("readUser", alias: "read", methods: getOrPost, access: .session, writes: false, ProfileOperations.read)
            .batched(as: .readingSession),
        .lenient("updateUser", alias: "update", methods: getOrPost, access: .session, ProfileOperations.update),
        .lenient("deleteUser", alias: "delete", methods: getOrPost, access: .session, ProfileOperations.delete),
        .lenient("logout", methods: getOrPost, access: .session, SessionOperations.logout),
    ]

    private static let ownEndpoints: [Endpoint] = [
        .ceremony("confirm", access: .session, begin: ConfirmOperations.begin, finish: ConfirmOperations.finish),
        .ceremony(
            "addPasskey", access: .sessionIfAny, begin: AddPasskeyOperations.begin, finish: AddPasskeyOperations.finish
        ).openToSites,
        .operation("listPasskeys", access: .session, writes: false, PasskeyOperations.list),
        .operation("renamePasskey", access: .session, PasskeyOperations.rename),
        .operation("deletePasskey", access: .session, PasskeyOperations.delete),

        .operation("listSessions", access: .session, writes: false, SessionOperations.list),
        .operation("listActivity", access: .session, writes: false, SessionOperations.listActivity),
        .operation("revokeSession", access: .session, SessionOperations.revoke),

        .operation("createRecoveryCodes", access: .session, GrantOperations.createRecoveryCodes),
        .operation("createLink", access: .session, GrantOperations.createLink),
        .operation("readGrant", access: .anyone, writes: false, GrantOperations.read),
        .operation("drawQRCode", access: .session, writes: false, QRCodeOperation.draw),

        .operation("enroll", access: .backendKey, BackendOperations.enroll),
        .operation("redeem", access: .backendKey, BackendOperations.redeem),
        .operation("verify", methods: getOrPost, access: .anyProof, writes: false, VerifyOperations.verify)
            .forAnyRequest
            .batched(as: .readingSession),
        .operation("checkReturn", access: .anyone, writes: false, VerifyOperations.checkReturn),

        .operation(
            "health", methods: ["GET", "HEAD", "POST"], access: .anyone, writes: false, StatusOperations.health),
        .operation(
            "ready", methods: ["GET", "HEAD"], access: .privateListener, writes: false, StatusOperations.health),
        .operation("metrics", methods: ["GET"], access: .privateListener, writes: false, StatusOperations.metrics),
    ]
}

extension Endpoint {
    fileprivate var openToSites: Endpoint {
        var endpoint = self
        endpoint.origins = .ownOriginsAndSites
        return endpoint
    }

    /// Takes any method and origin, because a backend asks on behalf of its own visitor's request.
    fileprivate var forAnyRequest: Endpoint {
        var endpoint = self
        endpoint.origins = .anyOrigin
        endpoint.takesAnyMethod = true
        return endpoint
    }
}
