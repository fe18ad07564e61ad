import MariaDB

/// A checked assertion and the session that it earns.
struct CheckedSignIn: SharedWrite {
    let assertion: AcceptedAssertion
    let session: NewSession

    static func commit(_ signIns: [CheckedSignIn], to database: Database) throws {
        let sessions = SessionStore.inserting(signIns.map { $0.session })
        try AcceptedAssertion.write(signIns.map { $0.assertion }, then: [sessions], to: database)
    }
}
