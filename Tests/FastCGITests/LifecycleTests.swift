import Addresses
import FastCGI
import Faults
import Foundation
import HTTP
import Harness
import Posix
import Testing

struct LifecycleTests {
    @Test func replacesAStaleSocketAndAdmitsOnlyOwnerAndGroup() throws {
        let folder = try TemporaryFolder()
        let path = folder.path + "/pool"
        let stale = socket(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0)
        try #require(try UnixAddress.with(path) { bind(stale, $0, $1) } == 0)
        close(stale)

        let pool = try WorkerPool(listener: try Listener(.unix(path: path)), size: 1)
        try pool.start { { _ in Response(status: 204) } }
        #expect(try FastCGIClient(to: .unix(path: path)).ask().hasPrefix("Status: 204"))
        #expect(try FileManager.default.attributesOfItem(atPath: path)[.posixPermissions] as? Int == 0o660)
        pool.stop()
        #expect(!FileManager.default.fileExists(atPath: folder.path + "/pool"))
    }

    @Test(arguments: Transport.allCases)
    func leavesALivePoolsAddressAlone(over transport: Transport) throws {
        try TestPool.run(on: transport) { pool throws in
            let error = #expect(throws: SystemError.self) { try Listener(pool.address) }
            #expect(error?.code == EADDRINUSE)
            #expect(try pool.client().ask().hasPrefix("Status: 200"))
        }
    }

    @Test func leavesAFileThatIsNoSocketAlone() throws {
        let folder = try TemporaryFolder()
        let path = try folder.write("pool", "precious")
        #expect(#expect(throws: SystemError.self) { try Listener(.unix(path: path)) }?.code == EEXIST)
        #expect(folder.read("pool") == "precious")
    }

    @Test(arguments: Transport.allCases)
    func stopAnswersWhatIsInFlightOrWaitingAndThenReturns(over transport: Transport) throws {
        let gate = Gate()
        try TestPool.run(on: transport, answering: gate.pass, stops: false) { pool in
            let idle = try pool.client()
            let clients = try gate.fill(pool, waiting: 4)
            let stopped = DispatchSemaphore(value: 0)
            Thread.detachNewThread {
                pool.workers.stop()
                stopped.signal()
            }
            #expect(waitUntil(seconds: 60) { (try? pool.client()) == nil })
            gate.open()
            for client in clients { #expect(try client.answer().hasPrefix("Status: 200")) }
            #expect(stopped.wait(timeout: .now() + 60) == .success)
            #expect(idle.getsClosed())
        }
    }

    @Test func aReadPassesWritesThatHoldEveryWorkerAndTheyAreAllAnsweredLater() throws {
        let gate = Gate()
        try TestPool.run(on: .unix, answering: gate.pass) { pool in
            let writers = try gate.fill(pool, waiting: 100)
            let reader = try pool.client()
            try reader.socket.send(FastCGIClient.request(["READS": "1"]))
            #expect(try reader.answer().hasSuffix("read"))
            gate.open()
            for writer in writers { #expect(try writer.answer().hasPrefix("Status: 200")) }
        }
    }

    @Test func readsThatAreHeldUpLeaveThreadsForBatchesAndFiles() throws {
        let gate = Gate()
        let queue = try BatchQueue(linger: .zero) { $0.map { _ in Response(body: Array("batched".utf8)) } }
        try TestPool.run(on: .unix, answering: gate.pass, batching: queue) { pool in
            defer { gate.open() }
            let writers = try gate.fill(pool, waiting: 0)
            let readers = try (0..<40).map { _ in
                let client = try pool.client()
                try client.socket.send(FastCGIClient.request(["READS": "held up"]))
                return client
            }
            try #require(waitUntil(seconds: 60) { pool.workers.connections == (idle: 36, busy: 6) })
            for (kind, answer) in [("BATCHED", "batched"), ("FILE", "read")] {
                let client = try pool.client()
                try client.socket.send(FastCGIClient.request([kind: "1"]))
                #expect(try client.answer().hasSuffix(answer))
            }
            gate.open()
            for client in writers + readers { #expect(try client.answer().hasPrefix("Status: 200")) }
        }
    }

    @Test func writesPastTheQueuesShareOfMemoryAreMarkedForRefusal() throws {
        let gate = Gate()
        try TestPool.run(on: .unix, answering: gate.pass) { pool in
            _ = try gate.fill(pool, waiting: 0)
            let large = FastCGIClient.request(body: patternedBody(Request.maximumBodySize))
            let clients = try (0..<130).map { _ in
                let client = try pool.client()
                try client.socket.send(large)
                return client
            }
            let lastAnswer = try clients[129].answer()
            gate.open()
            #expect(lastAnswer.hasSuffix("full"))
            #expect(try !clients[0].answer().hasSuffix("full"))
        }
    }

    /// The server sheds load by this figure.
    @Test(arguments: Transport.allCases)
    func tellsHowLongARequestWaitedForAWorker(over transport: Transport) throws {
        let gate = Gate()
        try TestPool.run(on: transport, answering: gate.pass) { pool in
            let clients = try gate.fill(pool, waiting: 1)
            usleep(300_000)
            gate.open()
            let waited = try clients[2].answer().split(separator: "\r\n").last.flatMap { Double($0) }
            #expect(try #require(waited) > 0.25)
        }
    }
}

/// Holds workers until it is opened. They then answer with the seconds that their request had waited for them.
private final class Gate: Sendable {
    private let arrivals: DispatchSemaphore = DispatchSemaphore(value: 0)
    private let closed: DispatchGroup = DispatchGroup()
    private let isOpen: Locked<Bool> = Locked(false)

    init() { closed.enter() }

    func open() {
        if !isOpen.withLock({ exchange(&$0, with: true) }) { closed.leave() }
    }

    @Sendable func pass(_ request: Request) -> String {
        if request["READS"] == "1" || request["FILE"] != nil { return "read" }
        if request.foundQueueFull { return "full" }
        arrivals.signal()
        closed.wait()
        return "\(request.waited / .seconds(1))"
    }

    /// Occupies both workers, and sends `waiting` more requests.
    func fill(_ pool: TestPool, waiting: Int) throws -> [FastCGIClient] {
        try (0..<2 + waiting).map { index in
            let client = try pool.client()
            try client.socket.send(FastCGIClient.request(["REQUEST_STARTED": "\(Date().timeIntervalSince1970)"]))
            if index < 2 { arrivals.wait() }
            return client
        }
    }
}
