import LatchkeyCrypto
import LatchkeyWire

/// What carries a pass to its host, in a URL. It is also the key under which the pass waits in the database.
struct GateCode {
    private var bytes: [UInt8] = SecureRandom.bytes(EncryptionKey.size)

    init() {}

    init?(_ text: String) {
        guard let bytes = Base64.decode(text), bytes.count == EncryptionKey.size else { return nil }
        self.bytes = bytes
    }

    var text: String { Base64.url(bytes) }

    func hash(in scope: GateScope) -> [UInt8] { SHA256.hash(bytes + scope.bytes) }

    func seal(_ pass: GatePass) -> [UInt8]? { EncryptionKey(bytes)?.encrypt(Array(pass.text.utf8), label: []) }

    func unseal(_ sealed: [UInt8]) -> GatePass? {
        EncryptionKey(bytes)?.decrypt(sealed, label: []).flatMap { GatePass(String(decoding: $0, as: UTF8.self)) }
    }
}
