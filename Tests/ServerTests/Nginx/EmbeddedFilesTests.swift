import EmbeddedFiles
import Foundation
import Harness
import Posix
import Testing

@Test(arguments: ["sql/", "nginx/"])
func embedsEveryFileAsItIs(folder: String) throws {
    let names = try FileManager.default.subpathsOfDirectory(atPath: "\(Programs.checkout)/\(folder)")
    let paths = names.filter { $0.contains(".") }.map { folder + $0 }.sorted()
    #expect(EmbeddedFiles.paths(under: folder) == paths, "Run scripts/lib/list-embedded-files.")
    for path in paths {
        let isSame = try EmbeddedFiles.bytes(path) == Files.read("\(Programs.checkout)/\(path)", limit: .max)
        #expect(isSame, "\(path)")
    }
}
