#if os(Linux)
    import Synchronization

    /// P-256 keys that are done with. Giving one a new point is faster than making a key, and nearly every sign-in
    /// needs one. Neither function waits for another thread.
    enum SpareKeys {
        private static let keys: Mutex<[Shared]> = Mutex([])
        private static let limit: Int = 16

        /// False if the caller must free the key after all.
        static func keep(_ handle: OpaquePointer) -> Bool {
            let spare = Shared(handle: handle)
            let isKept = keys.withLockIfAvailable { keys in
                guard keys.count < limit else { return false }
                keys.append(spare)
                return true
            }
            return isKept == true
        }

        static func take() -> OpaquePointer? {
            keys.withLockIfAvailable { $0.popLast() }??.handle
        }
    }
#else
    /// `Mutex` needs macOS 15, and the library allows macOS 13, so there every key is freed.
    enum SpareKeys {
        static func keep(_ handle: OpaquePointer) -> Bool { false }
        static func take() -> OpaquePointer? { nil }
    }
#endif
