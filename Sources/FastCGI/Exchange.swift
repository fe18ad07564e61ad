import CFastCGI
import Glibc

/// One worker's libfcgi request state: reads a request from a connection that is ready, and writes the answer.
///
/// libfcgi would keep a thread on each open connection. Handing it one readable descriptor at a time instead uses
/// fields that its header calls private; the pool's tests pin that behaviour.
final class Exchange {
    /// Must be read before any thread starts. libfcgi takes over SIGTERM and SIGUSR1, so they are given back.
    static let libraryIsReady: Bool = {
        var saved = [SIGTERM, SIGUSR1].map { ($0, sigaction()) }
        for index in saved.indices { sigaction(saved[index].0, nil, &saved[index].1) }
        defer { for var entry in saved { sigaction(entry.0, &entry.1, nil) } }
        return FCGX_Init() == 0
    }()

    /// On the heap, because its streams point back at it.
    private let state: UnsafeMutablePointer<FCGX_Request> = .allocate(capacity: 1)

    deinit { state.deallocate() }

    /// Returns whether the connection is still open, for another request.
    func serve(_ descriptor: Int32, _ respond: (Request) -> Response) -> Bool {
        // With no listening socket, a peer that hung up ends the call instead of starting an accept.
        FCGX_InitRequest(state, -1, 0)
        state.pointee.ipcFd = descriptor
        state.pointee.keepConnection = 1
        // Otherwise closing would wait up to two seconds for the peer.
        FCGX_Detach(state)
        guard FCGX_Accept_r(state) == 0 else { return false }

        let body = readBody()
        guard FCGX_GetError(state.pointee.in) == 0 else {
            FCGX_Free(state, 1)
            return false
        }
        if FCGX_HasSeenEOF(state.pointee.in) == 0 { state.pointee.keepConnection = 0 }
        let query = FCGX_GetParam("QUERY_STRING", state.pointee.envp).map { Array(bytes(of: $0)) } ?? []
        respond(Request(parameters: readParameters(), query: query, body: body)).bytes.withUnsafeBytes { output in
            let text = output.baseAddress?.assumingMemoryBound(to: CChar.self)
            FCGX_PutStr(text, Int32(clamping: output.count), state.pointee.out)
        }
        FCGX_Finish_r(state)
        return state.pointee.ipcFd >= 0
    }

    private func bytes(of text: UnsafePointer<CChar>) -> UnsafeRawBufferPointer {
        UnsafeRawBufferPointer(start: text, count: strlen(text))
    }

    private func readParameters() -> [(name: String, value: String)] {
        var parameters: [(name: String, value: String)] = []
        parameters.reserveCapacity(24)
        var entry = state.pointee.envp
        while let text = entry?.pointee {
            let pair = bytes(of: text)
            let equals = pair.firstIndex(of: UInt8(ascii: "=")) ?? pair.endIndex
            let name = String(decoding: UnsafeRawBufferPointer(rebasing: pair[..<equals]), as: UTF8.self)
            let value = String(decoding: UnsafeRawBufferPointer(rebasing: pair[equals...].dropFirst()), as: UTF8.self)
            parameters.append((name, value))
            entry = entry?.successor()
        }
        return parameters
    }

    /// Nil for a body over the limit. A moderate excess is read and dropped, so that the peer gets the refusal
    /// instead of a broken pipe.
    private func readBody() -> [UInt8]? {
        var (body, size): ([UInt8], Int) = ([], 0)
        withUnsafeTemporaryAllocation(of: CChar.self, capacity: 1024) { chunk in
            while size <= Request.maximumBodySize * 8 {
                let count = Int(FCGX_GetStr(chunk.baseAddress, Int32(chunk.count), state.pointee.in))
                size += count
                if size <= Request.maximumBodySize {
                    body += UnsafeRawBufferPointer(start: chunk.baseAddress, count: count)
                }
                if count < chunk.count { break }
            }
        }
        return size <= Request.maximumBodySize ? body : nil
    }
}
