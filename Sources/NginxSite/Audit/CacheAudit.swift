/// Finds the lines of one gated block that cancel Latchkey's, and so let a shared cache give its answers to strangers.
struct CacheAudit {
    let block: Block

    var faults: [LayoutFault] {
        let isCacheable = (block.value(of: "$latchkey_cacheable") ?? serverValue) == "on"
        guard block.isGated || block.isOptional, !isCacheable, !block.refusesEveryone else { return [] }
        return lostPrivateHeader + cdnHeaders
    }

    private var serverValue: String? {
        sequence(first: block, next: \.parent).first { $0.opening.name == "server" }?.value(of: "$latchkey_cacheable")
    }

    private var lostPrivateHeader: [LayoutFault] {
        let headers = block.effective("add_header")
        guard !headers.isEmpty, !headers.contains(where: { $0.arguments.contains("$latchkey_private") }) else {
            return []
        }
        // Latchkey's `expires` makes a shared cache ask again each time, but leaves a page in the browser's history.
        let isSevere = block.effective("expires").last?.isLatchkeys != true
        return [
            LayoutFault(
                "The add_header lines of \(block) cancel Latchkey's, so "
                    + (isSevere
                        ? "a shared cache may keep its gated answers." : "Back may show its pages after a sign-out."),
                fix: "Add this line beside them: add_header Cache-Control $latchkey_private always;", isSevere: isSevere
            )
        ]
    }

    private var cdnHeaders: [LayoutFault] {
        let names = Snippets.cdnHeaders.map { $0.lowercased() }
        let added = block.effective("add_header").contains {
            !$0.isLatchkeys && names.contains($0.arguments.first?.lowercased() ?? "")
        }
        let unhidden = block.lines.filter { $0.name.hasSuffix("_pass") }.contains { pass in
            !block.effective(pass.name.replacing("_pass", with: "_hide_header")).contains(where: \.isLatchkeys)
        }
        guard added || unhidden else { return [] }
        return [
            LayoutFault(
                "\(block) can tell a CDN to keep its gated answers.",
                fix: added
                    ? "Remove the add_header line that does so. If anyone may have them: set $latchkey_cacheable on;"
                    : "Its hide_header lines cancel Latchkey's, so add this line: include \(NginxSite.Part.gate.usualPath);"
            )
        ]
    }
}
