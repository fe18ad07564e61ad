import Foundation
import Harness

/// The figures of one closed-loop run: every client starts its next job as soon as its last has ended.
struct Measurement {
    static let heading: String = columns(
        [
            "job", "jobs", "per s", "CPU", "nginx", "backend", "MariaDB", "p50 ms", "p99 ms", "pool MB", "writes",
            "failed",
        ])

    let job: Job
    let failures: Int
    /// Microseconds a job, by program.
    let cpu: [(name: String, value: Double)]
    let row: String

    var totalCPU: Double { cpu.map(\.value).reduce(0, +) }

    /// `rush` more clients sign in meanwhile. Their times are left out, and their failures are not.
    init(_ job: Job, on site: Site, clients: Int, seconds: Int, rush: Int = 0) throws {
        let (rowsBefore, cpuBefore, start) = (try site.database.rowsWritten(), site.cpuTimes(), ContinuousClock.now)
        let runs = try simultaneously(clients + rush) { index in
            Self.repeatJob(index < clients ? job : .signin, on: site, until: start + .seconds(seconds))
        }
        let elapsed = (ContinuousClock.now - start) / .seconds(1)
        let (times, errors) = (runs.prefix(clients).flatMap(\.milliseconds).sorted(), runs.flatMap(\.errors))
        guard !times.isEmpty else { throw HarnessError("No \(job) succeeded: \(errors.first ?? "")") }
        if let first = errors.first { say("The first failure: \(first)") }

        self.job = job
        failures = errors.count
        cpu = zip(site.cpuTimes(), cpuBefore).map { ($0.name, ($0.value - $1.value) * 1e6 / Double(times.count)) }
        let whole =
            [Double(times.count), Double(times.count) / elapsed, cpu.map(\.value).reduce(0, +)] + cpu.map(\.value)
        let fine = [times[times.count / 2], times[times.count * 99 / 100], site.poolMegabytes]
        row = Self.columns(
            [job.rawValue] + whole.map { String(format: "%.0f", $0) } + fine.map { String(format: "%.2f", $0) }
                + ["\(try site.database.rowsWritten() - rowsBefore)", "\(failures)"])
    }

    private static func repeatJob(
        _ job: Job, on site: Site, until end: ContinuousClock.Instant
    ) -> (milliseconds: [Double], errors: [String]) {
        let visitor = Visitor(port: site.port)
        var (milliseconds, errors): ([Double], [String]) = ([], [])
        while case let start = ContinuousClock.now, start < end {
            do {
                try job.run(as: visitor, on: site)
                milliseconds.append((ContinuousClock.now - start) / .milliseconds(1))
            } catch {
                errors.append("\(error)")
                usleep(1000)
            }
        }
        return (milliseconds, errors)
    }

    private static func columns(_ cells: [String]) -> String {
        cells.map { String(repeating: " ", count: max(1, 10 - $0.count)) + $0 }.joined()
    }
}
