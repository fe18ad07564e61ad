/// Which paths a `location` asks for.
struct LocationPattern {
    enum Kind {
        case exact, prefix, expression, named
        /// `^~`, which no regular expression beside it overrides.
        case firmPrefix
    }

    let kind: Kind
    /// What every path that it takes begins with, as far as that can be told.
    let start: String

    init(of location: Block) {
        let text = location.opening.arguments.joined()
        let modifiers: KeyValuePairs<String, Kind> = [
            "=": .exact, "^~": .firmPrefix, "~*": .expression, "~": .expression, "@": .named,
        ]
        let modifier = modifiers.first { text.hasPrefix($0.key) }
        let rest = text.dropFirst(modifier?.key.count ?? 0)
        kind = modifier?.value ?? .prefix
        start = kind == .expression ? Self.literalStart(of: rest) : String(rest)
    }

    /// Whether nginx could give this location a path that `other`, beside it, also asks for.
    /// `comesFirst` is whether this one stands earlier, which decides between two regular expressions.
    func takesPaths(from other: LocationPattern, comesFirst: Bool) -> Bool {
        let (own, others) = (start.lowercased(), other.start.lowercased())
        let overlaps = own.hasPrefix(others) || others.hasPrefix(own)
        switch (kind, other.kind) {
        case (.named, _), (_, .named), (_, .exact): return false
        case (_, .expression) where others.isEmpty: return false
        case (.expression, .prefix): return overlaps
        case (.expression, .expression): return overlaps && comesFirst
        case (.expression, .firmPrefix), (.prefix, .expression): return false
        case (.firmPrefix, .expression): return overlaps
        case (.exact, _), (.prefix, _), (.firmPrefix, _): return start.hasPrefix(other.start)
        }
    }

    /// Empty for an expression that is not anchored, or that has an alternative outside all brackets.
    private static func literalStart(of expression: Substring) -> String {
        var depth = 0
        for character in expression {
            depth += character == "(" ? 1 : character == ")" ? -1 : 0
            if character == "|", depth == 0 { return "" }
        }
        guard expression.hasPrefix("^") else { return "" }
        let body = expression.dropFirst()
        let literal = body.prefix { $0.isLetter || $0.isNumber || "/_-".contains($0) }
        let isLastOptional = body[literal.endIndex...].first.map("?*{".contains) == true
        return String(literal.dropLast(isLastOptional ? 1 : 0))
    }
}
