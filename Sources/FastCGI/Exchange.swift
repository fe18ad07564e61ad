import CFastCGI
import Glibc
import HTTP
import LatchkeyWire

/// Has libfcgi read requests from connections that are ready, one at a time.
///
/// libfcgi would keep a thread on each open connection. Handing it one whole request at a time instead uses
/// fields that its header calls private; the pool's tests pin that behaviour.
final class Exchange {
    enum Outcome {
        case received(ReceivedRequest)
        case unfinished
        case closed
    }

    /// Must be read before any thread starts. libfcgi takes over SIGTERM and SIGUSR1, so they are given back.
    static let libraryIsReady: Bool = {
        var saved = [SIGTERM, SIGUSR1].map { ($0, sigaction()) }
        for index in saved.indices { sigaction(saved[index].0, nil, &saved[index].1) }
        defer { for var entry in saved { sigaction(entry.0, &entry.1, nil) } }
        return FCGX_Init() == 0
    }()

    private let buffer: UnsafeMutableRawBufferPointer = .allocate(byteCount: 64 * 1024, alignment: 1)

    deinit { buffer.deallocate() }

    /// Reads the request if all of it has come.
    func receive(from descriptor: Int32, after partial: inout PartialRequest) -> Outcome {
        if partial.isEmpty, wholeRequestWaits(on: descriptor) {
            return read(from: descriptor, answeringOn: descriptor).map(Outcome.received) ?? .closed
        }
        let progress = partial.read(from: descriptor, through: buffer)
        guard progress != .unfinished else { return .unfinished }
        guard progress == .whole, let file = partial.makeFile(),
            let received = read(from: file, answeringOn: descriptor)
        else {
            close(descriptor)
            return .closed
        }
        close(file)
        partial = PartialRequest()
        return .received(received)
    }

    private func wholeRequestWaits(on descriptor: Int32) -> Bool {
        let count = recv(descriptor, buffer.baseAddress, buffer.count, Int32(MSG_PEEK | MSG_DONTWAIT))
        return Record.findsWholeRequest(in: UnsafeRawBufferPointer(rebasing: buffer[..<max(count, 0)]))
    }

    /// If there is no request to be read, libfcgi has closed `source`.
    private func read(from source: Int32, answeringOn descriptor: Int32) -> ReceivedRequest? {
        let state = UnsafeMutablePointer<FCGX_Request>.allocate(capacity: 1)
        guard let request = read(from: source, into: state) else {
            state.deallocate()
            return nil
        }
        return ReceivedRequest(request: request, descriptor: descriptor, state: state)
    }

    private func read(from source: Int32, into state: UnsafeMutablePointer<FCGX_Request>) -> Request? {
        // With no listening socket, a peer that hung up ends the call instead of starting an accept.
        FCGX_InitRequest(state, -1, 0)
        state.pointee.ipcFd = source
        state.pointee.keepConnection = 1
        // Otherwise closing would wait up to two seconds for the peer.
        FCGX_Detach(state)
        guard FCGX_Accept_r(state) == 0 else { return nil }

        let body = readBody(of: state)
        guard FCGX_GetError(state.pointee.in) == 0 else {
            FCGX_Free(state, 1)
            return nil
        }
        let query = FCGX_GetParam("QUERY_STRING", state.pointee.envp).map { Array(bytes(of: $0)) } ?? []
        return Request(parameters: readParameters(of: state), query: query, body: body)
    }

    private func bytes(of text: UnsafePointer<CChar>) -> UnsafeRawBufferPointer {
        UnsafeRawBufferPointer(start: text, count: strlen(text))
    }

    private func readParameters(of state: UnsafeMutablePointer<FCGX_Request>) -> [(name: String, value: String)] {
        var parameters: [(name: String, value: String)] = []
        parameters.reserveCapacity(24)
        var entry = state.pointee.envp
        while let text = entry?.pointee {
            let pair = bytes(of: text)
            let equals = pair.firstIndex(of: UInt8(ascii: "=")) ?? pair.endIndex
            let name = String(decoding: UnsafeRawBufferPointer(rebasing: pair[..<equals]), as: UTF8.self)
            let value = String(decoding: UnsafeRawBufferPointer(rebasing: pair[equals...].dropFirst()), as: UTF8.self)
            // Other applications share the cookie header. Its parser drops only the cookie that has too many marks.
            parameters.append((name, value.hasTooManyMarks && name != "HTTP_COOKIE" ? "?" : value))
            entry = entry?.successor()
        }
        return parameters
    }

    /// Nil for a body over the limit.
    private func readBody(of state: UnsafeMutablePointer<FCGX_Request>) -> [UInt8]? {
        var body: [UInt8] = []
        let text = buffer.baseAddress?.assumingMemoryBound(to: CChar.self)
        while true {
            let count = Int(FCGX_GetStr(text, Int32(buffer.count), state.pointee.in))
            body += UnsafeRawBufferPointer(rebasing: buffer[..<count])
            if count < buffer.count { return body.count <= Request.maximumBodySize ? body : nil }
        }
    }
}
