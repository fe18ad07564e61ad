import Faults
import Harness
import Posix
import Testing

extension Stack {
    /// A site whose database can be broken without troubling other tests.
    static func withOwnDatabase() throws -> Stack {
        try Stack(database: try DatabaseServer().makeDatabase())
    }

    /// Every sample, by its name and labels without `latchkey_`.
    func metrics() throws -> [String: Double] {
        let answer = try metricsClient().get("/metrics")
        try #require(answer.status == 200)
        let samples = answer.text.split(separator: "\n").filter { !$0.hasPrefix("#") }.map { $0.split(separator: " ") }
        return try samples.reduce(into: [:]) { all, words in
            try #require(words.count == 2 && words[0].hasPrefix("latchkey_"))
            let value: Double = try #require(Double(words[1]))
            all[String(words[0].dropFirst("latchkey_".count))] = value
        }
    }

    func becomesReady() throws -> Bool {
        try waitUntil(seconds: 120) { try metricsClient().get("/ready").status == 200 }
    }
}

extension App {
    func expectOutage(sourceLocation: SourceLocation = #_sourceLocation) throws {
        for operation in ["readUser", "health", "createUser"] {
            let answer = try call(operation)
            #expect(answer.verdict == "503 unavailable", sourceLocation: sourceLocation)
            #expect(answer.header("Retry-After") == "1", sourceLocation: sourceLocation)
        }
    }
}
