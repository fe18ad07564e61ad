/// Finds the ways round the gates of one server block. They follow from nginx's own rules, so no snippet can close them.
struct GateAudit {
    private static let openingAdvice: String = "If it is meant to be public, give it the line: auth_request off;"

    let server: Block

    var faults: [LayoutFault] {
        let locations = server.locations.filter { !$0.isLatchkeys }
        return partOutOfPlace + locations.flatMap(faults(in:)) + locations.flatMap(waysRound)
            + ([server] + locations).flatMap { CacheAudit(block: $0).faults }
    }

    /// nginx runs the server block's lines again for the gate's check, which a rewrite would send to the app.
    private var partOutOfPlace: [LayoutFault] {
        guard ([server] + server.locations).contains(where: { $0.isGated || $0.isOptional }) else { return [] }
        guard
            let part = server.lines.firstIndex(where: {
                $0.isLatchkeys && $0.name == "if" && $0.arguments.contains("($uri")
            })
        else {
            return [
                LayoutFault(
                    "\(server) has a gated location, but none of Latchkey's parts, so it admits nobody.",
                    fix: "Include the part server or gate-server at the top of the block.", isSevere: false)
            ]
        }
        return Block.rewriting(in: server.lines[..<part]).filter { $0.status < 300 }.map {
            LayoutFault(
                "In \(server), \"\($0.directive)\" can answer in the gate's place.",
                fix: "Move the include of Latchkey's part above it.")
        }
    }

    private func faults(in location: Block) -> [LayoutFault] {
        guard location.isGated else { return faults(inOpen: location) }
        var faults = location.rewriting.filter { skipsCheck($0, in: location) }.map {
            LayoutFault(
                "In \(location), \"\($0.directive)\" runs before the gate, and gets round it.",
                fix: "Use try_files, or rewrite with break below the set lines. " + Self.openingAdvice)
        }
        if location.own("satisfy").isEmpty, location.effective("satisfy").last?.arguments == ["any"] {
            faults.append(
                LayoutFault("\(location) inherits \"satisfy any\", which opens its gate.", fix: "Give it: satisfy all;")
            )
        }
        if !location.effective("error_page").contains(where: \.isLatchkeys), !location.refusesEveryone {
            faults.append(
                LayoutFault(
                    "The error_page lines of \(location) cancel Latchkey's, so it sends nobody to sign in.",
                    fix: "Add this line to it: include \(NginxSite.Part.gate.usualPath);", isSevere: false))
        }
        return faults
    }

    private func faults(inOpen location: Block) -> [LayoutFault] {
        if !location.limits.isEmpty, !location.isOptional {
            return [
                LayoutFault(
                    "\(location) sets the gate's variables, but is not gated.",
                    fix: "Add this line to it: include \(NginxSite.Part.gate.usualPath);")
            ]
        }
        let believesHeaders = sequence(first: location, next: \.parent).contains {
            $0.isGated || $0.isOptional || $0.includes(.public)
        }
        guard believesHeaders, !location.replacesIdentityHeaders else { return [] }
        return [
            LayoutFault(
                "\(location) is open, and can pass a visitor's own Latchkey headers to the app.",
                fix:
                    "Add this line to it: include \((location.isOptional ? NginxSite.Part.optional : .public).usualPath);"
            )
        ]
    }

    private func skipsCheck(_ line: Block.Line, in location: Block) -> Bool {
        // A redirect or an empty answer gives nothing away, and many apps' own configurations have them.
        let isBodiless = line.status >= 300 || line.arguments.count == 1
        guard line.status == 0 else { return line.status < 400 && !(server.isGated && isBodiless) }
        // Where the whole server block is gated, the next location is too, but it may have other limits.
        let stays =
            line.name == "break" || line.arguments.last == "break" || (server.isGated && location.limits.isEmpty)
        let lastSet = location.lines.lastIndex {
            $0.name == "set" && $0.arguments.first?.hasPrefix("$latchkey_") == true
        }
        let cutsOffSet = Block.rewriting(in: location.lines[..<(lastSet ?? 0)]).contains {
            $0.directive == line.directive
        }
        return !stays || cutsOffSet
    }

    /// The other locations that take some of a gated location's paths, and do not repeat its limits.
    private func waysRound(_ gate: Block) -> [LayoutFault] {
        guard gate.isGated, !gate.limits.isEmpty || gate.parent?.isGated == false else { return [] }
        let pattern = LocationPattern(of: gate)
        let neighbours = gate.parent?.blocks(named: "location") ?? []
        let earlier = neighbours.prefix { $0 !== gate }
        let rivals = neighbours.filter { other in
            let otherPattern = LocationPattern(of: other)
            guard other !== gate, otherPattern.takesPaths(from: pattern, comesFirst: earlier.contains { $0 === other })
            else { return false }
            // An expression takes these paths by accident, so what it says of itself was not meant for them.
            let isAccident = otherPattern.kind == .expression && !otherPattern.start.hasPrefix(pattern.start)
            if isAccident { return !other.isGated || other.limits != gate.limits }
            return !other.opensItself && !(other.isGated && other.repeatsLimits(of: gate))
        }
        let nested = gate.blocks(named: "location").filter { inner in
            let repeatsSnippet = server.isGated || inner.includes(.gate)
            return !inner.opensItself && !(inner.repeatsLimits(of: gate) && repeatsSnippet)
        }
        return (rivals + nested).filter { !$0.isLatchkeys && !$0.refusesEveryone }.map { other in
            let isPattern = LocationPattern(of: other).kind == .expression && other.parent !== gate
            return LayoutFault(
                "\(other) takes requests from \(gate), without that location's gate and limits.",
                fix: isPattern
                    ? "Begin the gated location with ^~, and give it any nested locations that it needs."
                    : "Repeat the gated location's set lines and its include there. " + Self.openingAdvice)
        }
    }
}
