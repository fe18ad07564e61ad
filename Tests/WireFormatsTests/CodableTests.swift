import Foundation
import LatchkeyWire
import Testing

struct CodableTests {
    private struct Message: Codable, Equatable {
        enum Kind: String, Codable { case plain }
        struct Part: Codable, Equatable { var on: Bool }

        var name: String
        var count: Int
        var note: String?
        var at: Date?
        var kind: Kind?
        var parts: [Part]?
        var sizes: [UInt8]?
    }

    private func decode(_ text: String) throws -> Message { try JSON(parsing: Array(text.utf8)).decode() }

    @Test func writesMembersInOrderWithNullsAndReadsThemBack() throws {
        let message = Message(
            name: "a\"", count: -3, at: Date(timeIntervalSince1970: 86_400), kind: .plain, parts: [.init(on: true)],
            sizes: [1, 255])
        let text = try JSON(encoding: message).text
        #expect(
            text == #"{"name":"a\"","count":-3,"note":null,"at":"1970-01-02T00:00:00Z","kind":"plain","#
                + #""parts":[{"on":true}],"sizes":[1,255]}"#)
        #expect(try decode(text) == message)
    }

    @Test func readsNumbersAndBooleansFromText() throws {
        let message = try decode(#"{"name":"a","count":"7","parts":[{"on":"false"}]}"#)
        #expect(message == Message(name: "a", count: 7, parts: [.init(on: false)]))
    }

    @Test(arguments: [
        (#"{"count":1}"#, "name is missing."),
        (#"{"name":null,"count":1}"#, "name is missing."),
        (#"{"name":1,"count":1}"#, "name must be a string."),
        (#"{"name":"a","count":1.5}"#, "count must be a whole number."),
        (#"{"name":"a","count":99999999999999999999}"#, "count must be a whole number."),
        (#"{"name":"a","count":1,"at":"soon"}"#, "at must be a time."),
        (#"{"name":"a","count":1,"kind":"fancy"}"#, "kind must be one of the allowed values."),
        (#"{"name":"a","count":1,"parts":{}}"#, "parts must be an array."),
        (#"{"name":"a","count":1,"parts":[1]}"#, "Each item of parts must be an object."),
        (#"{"name":"a","count":1,"sizes":[256]}"#, "Each item of sizes must be a whole number."),
    ])
    func namesTheMemberThatDoesNotFit(text: String, message: String) {
        #expect(throws: InvalidValue(message)) { try decode(text) }
    }
}
