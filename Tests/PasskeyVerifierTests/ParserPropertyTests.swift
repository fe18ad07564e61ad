import Fuzzing
import LatchkeyWire
import Testing

/// A short, seeded run over the properties that `scripts/lib/fuzz` explores at length.
struct ParserPropertyTests {
    /// SplitMix64.
    private struct Generator: RandomNumberGenerator {
        var state: UInt64

        mutating func next() -> UInt64 {
            state &+= 0x9e37_79b9_7f4a_7c15
            var value = (state ^ state >> 30) &* 0xbf58_476d_1ce4_e5b9
            value = (value ^ value >> 27) &* 0x94d0_49bb_1331_11eb
            return value ^ value >> 31
        }
    }

    private func mutate(_ bytes: inout [UInt8], using random: inout Generator) {
        let start = Int.random(in: 0...bytes.count, using: &random)
        let range = start..<min(bytes.count, start + Int.random(in: 1...8, using: &random))
        switch Int.random(in: 0..<6, using: &random) {
        case 0: bytes.removeSubrange(range)
        case 1: bytes.removeSubrange(start...)
        case 2: bytes.insert(contentsOf: bytes[range], at: Int.random(in: 0...bytes.count, using: &random))
        case 3: bytes.insert(UInt8.random(in: 0...255, using: &random), at: start)
        case 4: bytes.replaceSubrange(range, with: range.map { _ in 0xff })
        default: if !range.isEmpty { bytes[start] ^= 1 << UInt8.random(in: 0..<8, using: &random) }
        }
    }

    @Test(arguments: Parser.allCases)
    func propertyHoldsForMutatedSamples(_ parser: Parser) throws {
        var random = Generator(state: 1)
        let samples = parser.samples
        for round in 0..<1500 {
            var input = samples[round % samples.count]
            for _ in 0..<(round / samples.count % 4) { mutate(&input, using: &random) }
            try #require(parser.propertyHolds(for: input), "for \(Hex.encode(input))")
        }
    }
}
