/// What a restore does, or did.
package struct RestoreReport {
    package struct List {
        /// A stable name, for scripts.
        package let key: String
        package let heading: String
        package let names: [String]
    }

    /// Whether the database in use is the backup's own installation and can be read, and so tells what was taken away.
    package let knowsRevocations: Bool
    package let accounts: Int
    package let lists: [List]
}
