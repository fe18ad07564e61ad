import MariaDB

/// A checked assertion and the session that it earns.
struct CheckedSignIn: Sendable {
    let assertion: Assertion
    let session: NewSession

    /// Returns once all are durable, or stores none.
    static func commit(_ signIns: [CheckedSignIn], to database: Database) throws {
        try database.transaction {
            try Assertion.write(signIns.map(\.assertion), to: database)
            try database.execute(NewSession.insert(signIns.map(\.session)))
        }
    }
}
