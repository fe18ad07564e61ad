/// A setting that stops start-up. The text names the key, or the file and line, and the fix.
package struct SettingsError: Error, Equatable, CustomStringConvertible {
    package let description: String

    package init(_ description: String) {
        self.description = description
    }

    package init(_ key: Key, _ problem: String) {
        description = "\(key.name): \(problem)"
    }
}
