import LatchkeyWire

extension Response {
    package static func json(_ value: JSON, status: Int = 200) -> Response {
        Response(status: status, headers: [("Content-Type", "application/json")], body: value.bytes)
    }

    package static func text(_ text: String, type: String = "text/plain") -> Response {
        Response(headers: [("Content-Type", type)], body: Array(text.utf8))
    }

    package static func redirect(to location: String) -> Response {
        Response(status: 307, headers: [("Location", location)])
    }
}
