extension ChildProcess {
    /// Runs a program to its end, and gives all that it printed. One that takes longer than `seconds` is killed.
    package static func run(
        _ command: [String], seconds: Double = 120
    ) throws(SystemError) -> (succeeded: Bool, output: String) {
        let log = try ScratchFile()
        let status = try ChildProcess(command, output: log.path).wait(seconds: seconds)
        return (status == 0, log.text.split(separator: "\n").joined(separator: "\n"))
    }
}
