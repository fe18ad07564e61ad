extension ChildProcess {
    /// Runs a program to its end, and gives all that it printed. One that takes longer than `seconds` is killed.
    package static func run(
        _ command: [String], seconds: Double = 120
    ) throws(SystemError) -> (succeeded: Bool, output: String) {
        let log = try ScratchFile()
        let status = try ChildProcess(command, output: log.path).wait(seconds: seconds)
        let text = String(decoding: try Files.read(log.path, limit: 1 << 20), as: UTF8.self)
        return (status == 0, text.split(separator: "\n").joined(separator: "\n"))
    }
}
