internal import LatchkeyOpenSSL

/// An integer of any size.
final class BigNumber {
    let handle: OpaquePointer

    init?(owning handle: OpaquePointer?) {
        guard let handle else { return nil }
        self.handle = handle
    }

    convenience init?(_ bigEndian: [UInt8]) {
        guard let count = Int32(exactly: bigEndian.count) else { return nil }
        self.init(owning: BN_bin2bn(bigEndian, count, nil))
    }

    /// Decimal, or hexadecimal after `0x`.
    convenience init?(text: String) {
        var handle: OpaquePointer?
        BN_asc2bn(&handle, text)
        self.init(owning: handle)
    }

    deinit { BN_free(handle) }

    /// Big-endian, without leading zeros.
    var bytes: [UInt8] {
        var bytes = [UInt8](repeating: 0, count: Int(BN_num_bits(handle) + 7) / 8)
        BN_bn2bin(handle, &bytes)
        return bytes
    }
}
