import Glibc
import Posix

// The entry points that `scripts/lib/fuzz` links to libFuzzer. An input's first byte chooses the parser.

/// Writes the samples into the folder that `FUZZ_CORPUS` names.
@_cdecl("LLVMFuzzerInitialize")
package func writeSamples(_: UnsafeMutablePointer<Int32>, _: UnsafeMutableRawPointer) -> Int32 {
    guard let corpus = getenv("FUZZ_CORPUS").map({ String(cString: $0) }) else { return 0 }
    do {
        for (selector, parser) in Parser.allCases.enumerated() {
            for (index, sample) in parser.samples.enumerated() {
                try Files.write([UInt8(selector)] + sample, to: "\(corpus)/\(parser)-\(index)")
            }
        }
    } catch {
        print(error)
        exit(1)
    }
    return 0
}

@_cdecl("LLVMFuzzerTestOneInput")
package func fuzz(_ start: UnsafePointer<UInt8>?, _ count: Int) -> Int32 {
    let input = UnsafeBufferPointer(start: start, count: count)
    guard let selector = input.first else { return 0 }
    let parser = Parser.allCases[Int(selector) % Parser.allCases.count]
    guard parser.propertyHolds(for: Array(input.dropFirst())) else {
        print("The property of \(parser) does not hold.")
        fflush(nil)
        abort()
    }
    return 0
}
