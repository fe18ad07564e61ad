import FastCGI
import Faults
import Foundation
import HTTP
import Harness
import Posix
import Testing

struct BatchQueueTests {
    /// Holds a first batch open until the other requests have queued, in order. A batch answers `together N`, but
    /// leaves a negative number to be answered alone.
    private func run(_ numbers: [Int]) throws -> (answers: [String], batches: [[Int]]) {
        let batches = Locked<[[Int]]>([])
        let (started, allQueued) = (DispatchSemaphore(value: 0), DispatchSemaphore(value: 0))
        let queue = try BatchQueue(linger: .milliseconds(1)) { requests in
            let batch = requests.compactMap { $0["BATCHED"].flatMap { Int($0) } }
            batches.withLock { $0.append(batch) }
            if batch == [numbers[0]] {
                started.signal()
                allQueued.wait()
            }
            return batch.map { $0 < 0 ? nil : Response(body: Array("together \($0)".utf8)) }
        }
        var answers: [String] = []
        try TestPool.run(on: .unix, answering: { "alone \($0["BATCHED"] ?? "")" }, batching: queue) { pool in
            let clients = try numbers.enumerated().map { index, number in
                let client = try pool.client()
                try client.socket.send(FastCGIClient.request(["BATCHED": String(number)]))
                if index == 0 { started.wait() }
                #expect(waitUntil(seconds: 60) { queue.length == index })
                return client
            }
            #expect(try pool.client().ask().hasSuffix("alone "), "An open batch holds up no other request")
            allQueued.signal()
            answers = try clients.map { try $0.answer().components(separatedBy: "\r\n\r\n")[1] }
        }
        return (answers, batches.withLock { $0 })
    }

    @Test func thoseWhoWaitShareTheNextBatchAndNeverTheOneUnderWay() throws {
        let (answers, batches) = try run([100, 1, 2, 3])
        #expect(batches == [[100], [1, 2, 3]])
        #expect(answers == ["together 100", "together 1", "together 2", "together 3"])
    }

    @Test func aBatchHoldsAtMostSixteen() throws {
        #expect(try run([100] + Array(1...18)).batches == [[100], Array(1...16), [17, 18]])
    }

    @Test func moreRequestsThanWorkersCanLeaveABatchToBeAnsweredAlone() throws {
        let answers = try run([100, -1, 1, -2, -3, -4]).answers
        #expect(answers == ["together 100", "alone -1", "together 1", "alone -2", "alone -3", "alone -4"])
    }

    @Test func aFullQueueOverflowsToTheWorkers() throws {
        let (started, release) = (DispatchSemaphore(value: 0), DispatchGroup())
        release.enter()
        let queue = try BatchQueue(linger: .zero) { requests in
            started.signal()
            release.wait()
            return requests.map { _ in Response(body: Array("together".utf8)) }
        }
        try TestPool.run(on: .unix, answering: { _ in "alone" }, batching: queue) { pool in
            let large = FastCGIClient.request(["BATCHED": "1"], body: patternedBody(Request.maximumBodySize))
            let clients = try (0..<40).map { index in
                let client = try pool.client()
                try client.socket.send(large)
                if index == 0 { started.wait() }
                return client
            }
            let last = try clients[39].answer()
            release.leave()
            #expect(last.hasSuffix("alone"))
            #expect(try clients[1].answer().hasSuffix("together"))
        }
    }
}
