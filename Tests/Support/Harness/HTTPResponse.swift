import Foundation
import LatchkeyWire

package struct HTTPResponse: Sendable, CustomStringConvertible {
    private static let lineEnd: [UInt8] = Array("\r\n".utf8)

    package let status: Int
    package let headers: [(name: String, value: String)]
    package private(set) var body: [UInt8]

    init(parsing bytes: [UInt8]) throws {
        guard let gap = bytes.firstRange(of: Self.lineEnd + Self.lineEnd) else {
            throw HarnessError("No whole HTTP response came: \(String(decoding: bytes, as: UTF8.self))")
        }
        let lines = String(decoding: bytes[..<gap.lowerBound], as: UTF8.self).split(separator: "\r\n")
        status = lines.first?.split(separator: " ").dropFirst().first.flatMap { Int($0) } ?? 0
        headers = lines.dropFirst().map { line in
            let name = line.prefix { $0 != ":" }
            return (String(name), String(line.dropFirst(name.count + 1)).trimmed)
        }
        body = Array(bytes[gap.upperBound...])
        if header("Transfer-Encoding") == "chunked", !body.isEmpty { body = try Self.joinChunks(body[...]) }
    }

    package var text: String { String(decoding: body, as: UTF8.self) }
    /// The body, or null if it is not JSON.
    package var json: JSON { (try? JSON(parsing: body)) ?? .null }
    /// The `code` of an error.
    package var code: String? { json["code"]?.string }
    package var description: String { "\(status) \(text.prefix(500))" }

    package func header(_ name: String) -> String? {
        headers(named: name).first
    }

    package func headers(named name: String) -> [String] {
        headers.filter { $0.name.lowercased() == name.lowercased() }.map(\.value)
    }

    private static func joinChunks(_ chunks: ArraySlice<UInt8>) throws -> [UInt8] {
        var (body, rest): ([UInt8], ArraySlice<UInt8>) = ([], chunks)
        while let end = rest.firstRange(of: lineEnd),
            let size = Int(String(decoding: rest[..<end.lowerBound], as: UTF8.self), radix: 16)
        {
            if size == 0 { return body }
            body += rest[end.upperBound...].prefix(size)
            rest = rest[end.upperBound...].dropFirst(size + lineEnd.count)
        }
        throw HarnessError("The response was cut short.")
    }
}
