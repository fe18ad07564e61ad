import Dispatch
import Posix

/// Gathers the items that threads submit while a batch is being worked on, and works on them as the next batch.
///
/// It has no thread of its own: the first member of each batch does the work for the rest.
final class Batcher<Item: Sendable, Outcome: Sendable>: Sendable {
    private final class Member: Sendable {
        let item: Item
        let wakeUp: DispatchSemaphore = DispatchSemaphore(value: 0)
        /// Still nil on waking when it is this member's turn to lead.
        let result: Locked<Result<Outcome, any Error>?> = Locked(nil)

        init(_ item: Item) { self.item = item }
    }

    /// Each size of batch has prepared statements of its own, so the sizes are few.
    private let limit: Int = 16
    private let work: @Sendable ([Item]) throws -> Outcome
    /// The batch being worked on, if any, and then those who wait.
    private let queue: Locked<[Member]> = Locked([])

    init(work: @escaping @Sendable ([Item]) throws -> Outcome) {
        self.work = work
    }

    /// The outcome of the batch that the item was in. That batch began after this call did.
    func submit(_ item: Item) throws -> Outcome {
        let member = Member(item)
        let isFirst = queue.withLock { queue in
            queue.append(member)
            return queue.count == 1
        }
        if !isFirst { member.wakeUp.wait() }
        return try (member.result.withLock { $0 } ?? lead()).get()
    }

    private func lead() -> Result<Outcome, any Error> {
        let batch = queue.withLock { Array($0.prefix(limit)) }
        let result = Result { try work(batch.map(\.item)) }
        let nextLeader = queue.withLock { queue in
            queue.removeFirst(batch.count)
            return queue.first
        }
        for member in batch.dropFirst() {
            member.result.withLock { $0 = result }
            member.wakeUp.signal()
        }
        nextLeader?.wakeUp.signal()
        return result
    }
}
