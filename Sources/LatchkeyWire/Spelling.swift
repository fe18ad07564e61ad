extension String {
    /// The candidate that this text is most likely a slip for, if any is close.
    package func nearest(in candidates: [String]) -> String? {
        let scored = candidates.map { (candidate: $0, distance: editDistance(to: $0)) }
        return scored.filter { $0.distance <= Swift.max(2, $0.candidate.count / 3) }
            .min { $0.distance < $1.distance }?.candidate
    }

    private func editDistance(to other: String) -> Int {
        var row = Array(0...other.utf8.count)
        for byte in utf8 {
            var next = [row[0] + 1]
            for (index, otherByte) in other.utf8.enumerated() {
                let replaced = row[index] + (byte == otherByte ? 0 : 1)
                next.append(Swift.min(replaced, row[index + 1] + 1, next[index] + 1))
            }
            row = next
        }
        return row[other.utf8.count]
    }
}
