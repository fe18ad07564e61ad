import Glibc
import Posix

/// A line on standard error that rewrites itself, shown only to a person.
final class Progress {
    private let isWanted: Bool
    private var lastShown: ContinuousClock.Instant?

    init(isWanted: Bool = Console.isInteractive) { self.isWanted = isWanted }

    func show(_ text: @autoclosure () -> String) {
        guard isWanted, lastShown.map({ .now - $0 > .milliseconds(100) }) ?? true else { return }
        replaceLine(with: text())
        lastShown = .now
    }

    /// Makes way for other output.
    func clear() {
        if lastShown.take() != nil { replaceLine(with: "") }
    }

    private func replaceLine(with text: String) {
        // The work matters more than the news of it.
        try? Files.write(Array("\r\(text)\u{1b}[K".utf8), descriptor: STDERR_FILENO, named: "standard error")
    }
}
