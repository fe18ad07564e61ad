import Accounts
import LatchkeyWire

/// Which part of a list is wanted.
package struct Paging: Sendable {
    package static let defaultLimit: Int = 50
    package static let maximumLimit: Int = 500
    package static let invalidCursor: Refusal = .invalidArgument(
        "after must be the next of an earlier answer from this list.")

    package let limit: Int
    package let after: String?

    /// A limit above the maximum is lowered to it, since `next` leads to the rest.
    package init(limit: Int? = nil, after: String? = nil) throws(Refusal) {
        self.limit = min(limit ?? Self.defaultLimit, Self.maximumLimit)
        self.after = after?.nonEmpty
        guard self.limit > 0 else { throw .invalidArgument("limit must be 1 or more.") }
    }

    /// The cursor of a list that is ordered by a row's number.
    func number() throws(Refusal) -> Int? {
        guard let after else { return nil }
        guard let number = Int(after), number >= 0 else { throw Self.invalidCursor }
        return number
    }

    /// Reads a whole list, a page at a time.
    package static func forEachPage<Item>(
        of list: (Paging) throws -> Page<Item>, _ body: ([Item]) throws -> Void
    ) throws {
        var after: String?
        repeat {
            let page = try list(try Paging(limit: maximumLimit, after: after))
            try body(page.items)
            after = page.next
        } while after != nil
    }
}

/// The arguments of a list that has no filters.
package struct PageRequest: Decodable, Sendable {
    let limit: Int?
    let after: String?

    package func paging() throws(Refusal) -> Paging { try Paging(limit: limit, after: after) }
}

/// Part of a list.
package struct Page<Item> {
    package internal(set) var items: [Item]
    /// What to pass as `after` for the rest. Nil at the end.
    package let next: String?
}

extension Page {
    /// `found` holds more than `limit` items if the list goes on.
    package init(_ found: [Item], limit: Int, cursor: (Item) -> String) {
        items = Array(found.prefix(limit))
        next = found.count > limit ? items.last.map(cursor) : nil
    }

    package func map<Other>(_ transform: (Item) -> Other) -> Page<Other> {
        Page<Other>(items: items.map(transform), next: next)
    }

    /// This page as the last of its list, if it holds `count` items or more.
    package func ending(after count: Int) -> Page {
        items.count < count ? self : Page(items: Array(items.prefix(count)), next: nil)
    }
}
