import MariaDB

/// The `personaltoken` table, as far as changes to an account concern it. The target `PersonalTokens` has the rest.
package struct PersonalTokenStore {
    package let database: Database

    package func deleteAll(of id: UserID) throws {
        try database.execute("DELETE FROM personaltoken WHERE user_id = \(id)")
    }
}

extension Database {
    package var personalTokens: PersonalTokenStore { PersonalTokenStore(database: self) }
}
