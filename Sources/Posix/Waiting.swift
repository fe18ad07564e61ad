import Glibc

/// Blocks until `condition` holds. False if it still does not after `seconds`.
package func waitUntil(seconds: Double, _ condition: () throws -> Bool) rethrows -> Bool {
    let deadline = ContinuousClock.now + .seconds(seconds)
    var pause: UInt32 = 500
    while try !condition() {
        guard ContinuousClock.now < deadline else { return false }
        usleep(pause)
        pause = min(pause * 2, 20_000)
    }
    return true
}
