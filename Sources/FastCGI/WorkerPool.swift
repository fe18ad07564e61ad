import CFastCGI
import Glibc
import HTTP
import Posix

/// A fixed number of threads that answer FastCGI requests.
///
/// At most `size` of them work alone on any requests, and a few more on requests that only read. Each batch queue has
/// one, and one is spare. So waiting writes leave threads for reads, and both leave threads for batches and files.
package final class WorkerPool: Sendable {
    /// Answers requests on one thread, and so may own things that are not `Sendable`.
    package typealias Handler = (Request) -> Response

    private enum Job: Sendable {
        /// The thread has one of these places.
        case placed(ReceivedRequest, WorkerPlaces)
        /// For a request that never queues, or that is to be refused.
        case unplaced(ReceivedRequest)
        case batches(BatchQueue)
    }

    /// How requests are sorted.
    private struct Rules: Sendable {
        let databaseUse: @Sendable (Request) -> DatabaseUse
        let queues: [BatchQueue]
        let queueIndex: @Sendable (Request) -> Int?
    }

    private static let readerCount: Int = 4

    package let size: Int
    private let places: WorkerPlaces
    /// For requests that only read, while all of `places` are taken. Its queue holds about 350 ordinary ones.
    private let readerPlaces: WorkerPlaces = WorkerPlaces(count: readerCount, queueMemory: 8 << 20)
    private let poller: ConnectionPoller
    private let reader: Locked<RequestReader>
    private let dispatcher: Dispatcher<Job>
    private let batchQueues: Locked<[BatchQueue]> = Locked([])
    private let threads: Locked<[BlockingThread]> = Locked([])

    package init(listener: Listener, size: Int) throws(SystemError) {
        guard Exchange.libraryIsReady else { throw SystemError("start libfcgi") }
        self.size = size
        // Room for about 1,400 ordinary requests.
        places = WorkerPlaces(count: size, queueMemory: 32 << 20)
        poller = try ConnectionPoller(listener)
        reader = Locked(RequestReader(poller))
        dispatcher = try Dispatcher(watching: poller.poller)
    }

    /// Connections that are between requests or wait for a worker, and those that a worker is serving.
    package var connections: (idle: Int, busy: Int) {
        let counts = poller.counts
        let batched = batchQueues.withLock { $0 }.reduce(0) { $0 + $1.length }
        let queued = min(places.queueLength + readerPlaces.queueLength + batched, counts.busy)
        return (counts.idle + queued, counts.busy - queued)
    }

    /// Starts the threads. Each calls `makeHandler` once. `databaseUse` is asked only while every place is taken.
    /// `queueIndex` says which of the `queues` a request belongs in, if any.
    package func start(
        databaseUse: @escaping @Sendable (Request) -> DatabaseUse = { _ in .writing }, queues: [BatchQueue] = [],
        queueIndex: @escaping @Sendable (Request) -> Int? = { _ in nil },
        makeHandler: @escaping @Sendable () -> Handler
    ) throws(SystemError) {
        // glibc would spread the threads over eight heaps a core, and each heap keeps the most that it ever held.
        // Queued requests fill every one in turn, so fewer heaps take several megabytes less under load.
        mallopt(M_ARENA_MAX, Int32(clamping: max(1, sysconf(Int32(_SC_NPROCESSORS_ONLN)) / 2)))
        batchQueues.withLock { $0 = queues }
        let rules = Rules(databaseUse: databaseUse, queues: queues, queueIndex: queueIndex)
        for _ in 0..<size + Self.readerCount + queues.count + 1 {
            let thread = try BlockingThread { self.work(makeHandler(), by: rules) }
            threads.withLock { $0.append(thread) }
        }
    }

    /// Stops accepting, answers what has come, and returns when the threads have ended.
    ///
    /// nginx fails a POST that it sends just as we close a kept connection. It is configured to close them itself
    /// within two seconds, so it is given the time to.
    package func stop() {
        poller.stopListening()
        let start = ContinuousClock.now
        while connections != (0, 0), ContinuousClock.now - start < .seconds(10) {
            poller.hangUp(idleFor: ContinuousClock.now - start < .seconds(3) ? .milliseconds(1500) : .zero)
            usleep(10_000)
        }
        dispatcher.releaseThreads()
        for thread in threads.withLock({ $0 }) { thread.join() }
    }

    private func work(_ handler: Handler, by rules: Rules) {
        while let duty = dispatcher.nextDuty() {
            switch duty {
            case .job(let job):
                run(job, handler, by: rules)
            case .read:
                let jobs = reader.withLock { $0.readReady() }.compactMap { job(for: $0, by: rules) }
                // Any job may block, so a thread keeps only one.
                dispatcher.finishReading(handingOver: jobs.dropFirst())
                if let job = jobs.first { run(job, handler, by: rules) }
            }
        }
    }

    /// Nil if the request has joined a queue that some thread is already serving.
    private func job(for received: ReceivedRequest, by rules: Rules) -> Job? {
        guard let index = rules.queueIndex(received.request) else { return jobAlone(for: received, by: rules) }
        switch rules.queues[index].admit(received) {
        case .serve: return .batches(rules.queues[index])
        case .queued: return nil
        case .queueIsFull: return jobAlone(for: received, by: rules)
        }
    }

    private func jobAlone(for received: ReceivedRequest, by rules: Rules) -> Job? {
        if places.takeFreePlace() { return .placed(received, places) }
        return switch rules.databaseUse(received.request) {
        case .none: .unplaced(received)
        case .reading: job(for: received, among: readerPlaces)
        case .writing: job(for: received, among: places)
        }
    }

    private func job(for received: ReceivedRequest, among places: WorkerPlaces) -> Job? {
        switch places.admit(received) {
        case .serve:
            return .placed(received, places)
        case .queued:
            return nil
        case .queueIsFull:
            var refused = received
            refused.request.foundQueueFull = true
            return .unplaced(refused)
        }
    }

    private func run(_ job: Job, _ handler: Handler, by rules: Rules) {
        switch job {
        case .unplaced(let received):
            send(handler(received.request), to: received)
        case .placed(let first, let places):
            send(handler(first.request), to: first)
            while let next = places.passOn() { send(handler(next.request), to: next) }
        case .batches(let queue):
            while let batch = queue.nextBatch() {
                let responses = queue.answer(batch.map { $0.request })
                queue.expect(poller.counts.busy)
                for (received, response) in zip(batch, responses) {
                    if let response {
                        send(response, to: received)
                    } else if let job = jobAlone(for: received, by: rules) {
                        dispatcher.handOver(job)
                    }
                }
            }
        }
    }

    private func send(_ response: Response, to received: ReceivedRequest) {
        poller.giveBack(received.descriptor, isOpen: received.answer(with: response))
    }
}
