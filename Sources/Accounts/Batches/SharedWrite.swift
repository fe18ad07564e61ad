import MariaDB

/// The one write of a request, of a kind that the requests of a batch can commit together.
package protocol SharedWrite {
    /// Returns once all are durable, or stores none.
    static func commit(_ writes: [Self], to database: Database) throws
}
