import Foundation

/// A released version, as scripts/lib/build-releases builds it. TEST_RELEASES names the folder that the script prints.
package enum PastRelease: String, CaseIterable, Sendable {
    /// Schema 5, and export format 1.
    case first = "6ce04ba"
    /// Schema 14.
    case last = "b780de7"

    private static let folder: String? = ProcessInfo.processInfo.environment["TEST_RELEASES"]
    package static let areBuilt: Bool = folder != nil

    package var program: String { "\(Self.folder ?? "")/\(rawValue)/latchkey" }
    package var debianPackage: String { program + ".deb" }
}
