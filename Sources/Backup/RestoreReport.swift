/// What a restore does, or did.
package struct RestoreReport {
    package struct List {
        /// A stable name, for scripts.
        package let key: String
        package let heading: String
        package let names: [String]
    }

    /// Whether the database in use has grown out of the backup and is whole enough to tell all that was taken away.
    package let knowsRevocations: Bool
    package let accounts: Int
    package let lists: [List]
}
