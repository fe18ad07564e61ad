import Foundation
import Harness

@main
struct Benchmark {
    private static let usage: String = """
        Usage: scripts/bench [--accounts 10000] [--clients 16] [--seconds 10] [--rounds 1] [--distance MS]
                     [--rush CLIENTS] [--chart FILE.svg] [JOB ...]

        Jobs, by default all: \(Job.allCases.map(\.rawValue).joined(separator: " ")) verifier
        --rounds measures the jobs in turn that many times. Ratios are medians of the rounds.
        --distance puts the database that many milliseconds away, there and back.
        --rush has that many more clients sign in while each job is measured, and their CPU counts too.
        Keep the machine otherwise idle.
        """

    private var numbers: [String: Int] = [
        "--accounts": 10_000, "--clients": 16, "--seconds": 10, "--rounds": 1, "--distance": 0, "--rush": 0,
    ]
    private var chartPath: String?
    private var jobs: [Job] = []
    private var measuresVerifier: Bool = false

    static func main() {
        let words = CommandLine.arguments.dropFirst()
        guard let benchmark = Benchmark(words) else {
            say(usage)
            exit(words.contains("--help") ? 0 : 2)
        }
        do {
            exit(try benchmark.run() ? 0 : 1)
        } catch {
            say("\(error)")
            exit(1)
        }
    }

    private init?(_ words: ArraySlice<String>) {
        var words = words
        while let word = words.popFirst() {
            if let job = Job(rawValue: word) {
                jobs.append(job)
            } else if word == "verifier" {
                measuresVerifier = true
            } else if word == "--chart", let path = words.popFirst() {
                chartPath = path
            } else if numbers[word] != nil, let number = words.popFirst().flatMap({ Int($0) }), number > 0 {
                numbers[word] = number
            } else {
                return nil
            }
        }
        if jobs.isEmpty, !measuresVerifier { (jobs, measuresVerifier) = (Job.allCases, true) }
    }

    /// Returns whether every request succeeded.
    private func run() throws -> Bool {
        var chart = Chart()
        let rounds = jobs.isEmpty ? [] : try measureServer()
        for line in Ratios.lines(of: rounds) { say(line) }
        for result in rounds.last ?? [] { chart.add(result.job.rawValue, parts: result.cpu) }
        if measuresVerifier {
            say("\nOne ES256 assertion, median of \(VerifierComparison.rounds) alternating rounds")
            let times = try VerifierComparison().measure()
            for (name, time) in times {
                say(String(format: "%6.1f µs  %4.2f×  ", time, time / times[0].microseconds) + name)
            }
        }
        if let chartPath { try chart.svg.write(toFile: chartPath, atomically: true, encoding: .utf8) }
        return rounds.joined().allSatisfy { $0.failures == 0 }
    }

    private func measureServer() throws -> [[Measurement]] {
        let (accounts, clients) = (numbers["--accounts", default: 1], numbers["--clients", default: 1])
        say("Loading \(accounts) accounts and sessions")
        let site = try Site(Population(count: accounts), distance: numbers["--distance", default: 0])
        defer { site.stop() }
        say("\(clients) clients; CPU is in µs a job\n\(Measurement.heading)")
        return try (0..<numbers["--rounds", default: 1]).map { round in
            try jobs.map { job in
                if job.needsAccessTokens { try site.app.getAccessTokens(for: site.population, port: site.port) }
                if round == 0 { _ = try Measurement(job, on: site, clients: clients, seconds: 1) }
                let result = try Measurement(
                    job, on: site, clients: clients, seconds: numbers["--seconds", default: 1],
                    rush: numbers["--rush", default: 0])
                say(result.row)
                return result
            }
        }
    }
}

/// Unbuffered, so that progress shows through a pipe.
func say(_ line: String) {
    FileHandle.standardOutput.write(Data((line + "\n").utf8))
}
