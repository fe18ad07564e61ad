import CFastCGI
import Glibc
import Posix

/// Where idle threads sleep. It wakes one to read the connections, or one for each job that is handed over.
///
/// Only one thread reads at a time, so requests that arrive meanwhile wake nobody. Nothing more is read until the last
/// reader's jobs all have threads, so a backlog stays in the kernel's buffers.
final class Dispatcher<Job: Sendable>: Sendable {
    enum Duty {
        /// The thread must call `finishReading`.
        case read
        case job(Job)
    }

    private struct Backlog {
        var jobs: [Job] = []
        var holdsUpReading: Bool = false
    }

    private let poller: Int32
    private let connections: Int32
    /// Counts the jobs.
    private let jobSignal: Int32
    private let stopSignal: Int32
    private let backlog: Locked<Backlog> = Locked(Backlog())

    /// `connections` is a descriptor that is readable when some connection is.
    init(watching connections: Int32) throws(SystemError) {
        self.connections = connections
        poller = try SystemError.check(epoll_create1(Int32(EPOLL_CLOEXEC)), "make an epoll instance")
        jobSignal = try SystemError.check(
            eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK | EFD_SEMAPHORE)), "make an eventfd")
        stopSignal = try SystemError.check(eventfd(0, Int32(EFD_CLOEXEC)), "make an eventfd")
        try SystemError.check(watch(connections, with: poller, EPOLL_CTL_ADD), "watch the connections")
        for signal in [jobSignal, stopSignal] {
            try SystemError.check(watch(signal, with: poller, EPOLL_CTL_ADD, once: false), "watch an eventfd")
        }
    }

    deinit {
        for descriptor in [poller, jobSignal, stopSignal] { close(descriptor) }
    }

    /// Nil after `releaseThreads`, once no job is left.
    func nextDuty() -> Duty? {
        while true {
            var event = epoll_event()
            guard epoll_wait(poller, &event, 1, -1) == 1 else { continue }
            if event.data.fd == connections { return .read }
            var count: eventfd_t = 0
            if eventfd_read(jobSignal, &count) == 0 { return .job(takeJob()) }
            if event.data.fd == stopSignal { return nil }
        }
    }

    /// `jobs` are those that the reader does not keep for itself.
    func finishReading(handingOver jobs: ArraySlice<Job>) {
        guard !jobs.isEmpty else { return resumeReading() }
        backlog.withLock { backlog in
            backlog.jobs += jobs
            backlog.holdsUpReading = true
        }
        eventfd_write(jobSignal, eventfd_t(jobs.count))
    }

    /// Gives the job to another thread, as soon as one is free.
    func handOver(_ job: Job) {
        backlog.withLock { $0.jobs.append(job) }
        eventfd_write(jobSignal, 1)
    }

    func releaseThreads() {
        eventfd_write(stopSignal, 1)
    }

    private func takeJob() -> Job {
        backlog.withLock { backlog in
            if backlog.jobs.count == 1, backlog.holdsUpReading {
                backlog.holdsUpReading = false
                resumeReading()
            }
            return backlog.jobs.removeFirst()
        }
    }

    private func resumeReading() {
        watch(connections, with: poller, EPOLL_CTL_MOD)
    }
}

/// With `once`, the descriptor is reported one time, until it is watched again.
@discardableResult
func watch(_ descriptor: Int32, with poller: Int32, _ operation: Int32, once: Bool = true) -> Int32 {
    let events = EPOLLIN.rawValue | (once ? EPOLLONESHOT.rawValue : 0)
    var event = epoll_event(events: events, data: epoll_data_t(fd: descriptor))
    return epoll_ctl(poller, operation, descriptor, &event)
}
