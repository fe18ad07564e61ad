import FoundationEssentials
import LatchkeyCrypto
import LatchkeyWire
import PasskeyVerifier

/// Makes challenges that carry their own options, so that any worker can check one without a query.
///
/// A challenge is 42 bytes: purpose, dialect, session mode and user verification (one each), expiry in milliseconds
/// (6), randomness (16), and HMAC-SHA256 over all that and the client's binding (the first 16). A site's has the
/// site's number (8) after that, and a tag under another key, which covers the number too.
struct ChallengeSeal: Sendable {
    private static let verifications: [UserVerification] = [.required, .preferred, .discouraged]
    private static let expiry: Range<Int> = 4..<10
    private static let randomness: Range<Int> = 10..<26
    private static let tag: Range<Int> = 26..<42
    private static let siteSize: Int = 8

    private let browserKey: HMACKey
    let decoys: Decoys
    private let challengeKey: HMACKey
    private let siteKey: HMACKey

    init(secret: [UInt8]) {
        challengeKey = HMACKey(HMACKey(secret).tag(Array("challenge".utf8)))
        browserKey = HMACKey(HMACKey(secret).tag(Array("browser".utf8)))
        siteKey = HMACKey(HMACKey(secret).tag(Array("site challenge".utf8)))
        decoys = Decoys(key: HMACKey(HMACKey(secret).tag(Array("decoy".utf8))))
    }

    func issue(
        _ purpose: Ceremony.Purpose, _ options: CeremonyOptions, userVerification: UserVerification, expiresAt: Date
    ) -> Ceremony {
        let verification = UInt8(Self.verifications.firstIndex(of: userVerification) ?? 0)
        let body =
            [purpose.rawValue, options.dialect.number, options.mode.rawValue, verification] + expiresAt.sortableBytes
            + SecureRandom.bytes(Self.randomness.count)
        return Ceremony(body + ending(for: body, options), purpose, options, userVerification)
    }

    /// Nil unless this server sealed the challenge for that dialect and site, and for a client with that binding.
    func open(
        _ challenge: String, over dialect: Dialect, at site: RegisteredSite? = nil,
        binding: (Ceremony.Purpose, SessionMode) -> [UInt8]?
    ) -> (ceremony: Ceremony, signed: Challenge)? {
        guard let signed = Base64.decode(challenge) else { return nil }
        let isText = dialect.signsChallengeText && signed.count != Self.tag.upperBound
        guard let bytes = isText ? Base64.decode(String(decoding: signed, as: UTF8.self)) : signed,
            bytes.count >= Self.tag.upperBound,
            let purpose = Ceremony.Purpose(rawValue: bytes[0]), bytes[1] == dialect.number,
            let mode = SessionMode(rawValue: bytes[2]), bytes[3] < Self.verifications.count,
            let binding = binding(purpose, mode)
        else { return nil }
        var options = CeremonyOptions(dialect: dialect, mode: mode, binding: binding)
        options.site = site
        let expected = ending(for: Array(bytes[..<Self.tag.lowerBound]), options)
        guard ConstantTime.equal(Array(bytes[Self.tag.lowerBound...]), expected) else { return nil }
        return (Ceremony(bytes, purpose, options, Self.verifications[Int(bytes[3])]), Challenge(signed))
    }

    /// What a challenge says that it is for. That is unchecked, so it may only choose an error or the check to run.
    func claimedPurpose(of challenge: String) -> Ceremony.Purpose? {
        Base64.decode(challenge)?.first.flatMap(Ceremony.Purpose.init)
    }

    /// The number of the site that a challenge says it is for. That is unchecked until `open` is given the site.
    func claimedSite(of challenge: String) -> Int? {
        guard let bytes = Base64.decode(challenge), bytes.count == Self.tag.upperBound + Self.siteSize else {
            return nil
        }
        return bytes.suffix(Self.siteSize).reduce(0) { $0 << 8 | Int($1) }
    }

    /// The row that a challenge with this purpose says that it has. That is unchecked too, and only for announcing.
    func claimedKey(of challenge: String, for purpose: Ceremony.Purpose) -> Ceremony.Key? {
        guard let bytes = Base64.decode(challenge), bytes.count == Self.tag.upperBound, bytes[0] == purpose.rawValue
        else { return nil }
        return Self.key(in: bytes)
    }

    func browserMark(of id: UserID) -> BrowserMark { BrowserMark(of: id, key: browserKey) }

    /// The tag, and then any site's number.
    private func ending(for body: [UInt8], _ options: CeremonyOptions) -> [UInt8] {
        guard let site = options.site else {
            return Array(challengeKey.tag(body + options.binding).prefix(Self.tag.count))
        }
        let number: [UInt8] = withUnsafeBytes(of: Int64(site.number).bigEndian) { Array($0) }
        let tag: [UInt8] = siteKey.tag(body + number + options.binding)
        return Array(tag.prefix(Self.tag.count)) + number
    }

    fileprivate static func key(in bytes: [UInt8]) -> Ceremony.Key {
        Ceremony.Key(expiresAt: Date(sortableBytes: bytes[expiry]), id: Hex.encode(Array(bytes[randomness])))
    }
}

extension Ceremony {
    fileprivate init(
        _ bytes: [UInt8], _ purpose: Purpose, _ options: CeremonyOptions, _ userVerification: UserVerification
    ) {
        self.init(
            purpose: purpose, options: options, userVerification: userVerification, key: ChallengeSeal.key(in: bytes),
            challenge: Base64.url(bytes))
    }
}
