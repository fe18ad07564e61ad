import HTTP

/// Requests that have been read and wait for a thread, oldest first.
struct RequestQueue {
    enum Admission { case serve, queued, queueIsFull }

    private struct Entry {
        let received: ReceivedRequest
        let memory: Int
        let since: ContinuousClock.Instant = .now
    }

    private let memoryLimit: Int
    private var entries: [Entry] = []
    private var memory: Int = 0

    /// The requests may hold `memoryLimit` bytes between them.
    init(memoryLimit: Int) { self.memoryLimit = memoryLimit }

    var count: Int { entries.count }

    /// False if there is no room.
    mutating func append(_ received: ReceivedRequest) -> Bool {
        let entry = Entry(received: received, memory: received.memory)
        guard memory + entry.memory <= memoryLimit else { return false }
        memory += entry.memory
        entries.append(entry)
        return true
    }

    /// Adds its time here to each request's wait.
    mutating func take(atMost limit: Int) -> [ReceivedRequest] {
        guard !entries.isEmpty else { return [] }
        let (now, count) = (ContinuousClock.now, min(limit, entries.count))
        defer { entries.removeFirst(count) }
        return (0..<count).map { index in
            let entry = entries[index]
            var received = entry.received
            received.request.waited += now - entry.since
            memory -= entry.memory
            return received
        }
    }
}
