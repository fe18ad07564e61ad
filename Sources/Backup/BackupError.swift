/// Why a backup was not written, or not restored.
package struct BackupError: Error, CustomStringConvertible {
    package let description: String

    init(_ description: String) {
        self.description = description
    }
}
