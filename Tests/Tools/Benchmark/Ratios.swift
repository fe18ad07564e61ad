import Foundation

/// How the CPU of jobs compares. A machine's speed drifts, so each ratio is taken within a round.
enum Ratios {
    private static let pairs: [(dear: Job, cheap: Job)] = [(.proxy, .gate), (.proxy, .host), (.oidc, .signin)]

    /// A line for each pair that was measured.
    static func lines(of rounds: [[Measurement]]) -> [String] {
        pairs.compactMap { dear, cheap in
            let ratios = rounds.compactMap { round -> Double? in
                let cpu = { (job: Job) in round.first { $0.job == job }?.totalCPU }
                guard let above = cpu(dear), let below = cpu(cheap) else { return nil }
                return above / below
            }.sorted()
            guard let least = ratios.first, let most = ratios.last else { return nil }
            return "\(dear) / \(cheap): "
                + String(format: "median %.2f, from %.2f to %.2f", ratios[ratios.count / 2], least, most)
        }
    }
}
