import Addresses
import FastCGI
import Faults
import HTTP
import Harness
import Posix

enum Transport: CaseIterable, Sendable { case unix, tcp }

/// A pool of two workers in this process. By default it answers with the size and hash of the body.
final class TestPool: Sendable {
    let folder: TemporaryFolder
    let address: ListenAddress
    let workers: WorkerPool

    private init(_ transport: Transport) throws {
        raiseDescriptorLimit()
        folder = try TemporaryFolder()
        address =
            transport == .unix ? .unix(path: folder.path + "/pool") : .tcp(host: "127.0.0.1", port: try freePort())
        workers = try WorkerPool(listener: try Listener(address), size: 2)
    }

    /// The pool is stopped afterwards, unless `body` is to do that.
    static func run(
        on transport: Transport, answering respond: @escaping @Sendable (Request) -> String = { summary(of: $0.body) },
        batching queue: BatchQueue? = nil, stops: Bool = true, _ body: (TestPool) throws -> Void
    ) throws {
        let pool = try TestPool(transport)
        try pool.workers.start(
            databaseUse: { $0["READS"] != nil ? .reading : $0["FILE"] != nil ? .none : .writing },
            queues: queue.map { [$0] } ?? [],
            queueIndex: { $0["BATCHED"] == nil ? nil : 0 }, makeHandler: { { Response(body: Array(respond($0).utf8)) } }
        )
        defer { if stops { pool.workers.stop() } }
        try body(pool)
    }

    static func summary(of body: [UInt8]?) -> String {
        guard let body else { return "<too large>" }
        return "<\(body.count) bytes, \(body.withUnsafeBytes { Hasher.hash($0) })>"
    }

    func client() throws -> FastCGIClient {
        try FastCGIClient(to: address)
    }

    func settles(atIdle count: Int) -> Bool {
        waitUntil(seconds: 60) { workers.connections == (count, 0) }
    }
}

extension Hasher {
    fileprivate static func hash(_ bytes: UnsafeRawBufferPointer) -> Int {
        var hasher = Hasher()
        hasher.combine(bytes: bytes)
        return hasher.finalize()
    }
}

func patternedBody(_ size: Int) -> [UInt8] {
    let pattern = Array(UInt8(0)...250)
    var body: [UInt8] = []
    while body.count < size { body += pattern }
    body.removeLast(body.count - size)
    return body
}
