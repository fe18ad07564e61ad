import Accounts
import FoundationEssentials
import PasskeyVerifier
import Posix
import Settings

extension Policy {
    /// Reads the files that the settings name, so that serving needs neither the disk nor the network.
    package init(_ settings: Settings) throws(SettingsError) {
        self.init(
            relyingParty: RelyingParty(
                id: settings.rpID, origins: settings.signedOrigins, topOrigins: settings.topOrigins),
            name: settings.rpName, webOrigins: settings.webOrigins,
            lifetimes: Lifetimes(
                challenge: settings.challengeSeconds, freshness: settings.freshSeconds,
                session: settings.sessionSeconds,
                idleSession: settings.sessionIdleSeconds, event: settings.eventDays * 86_400))
        userVerification = UserVerification(rawValue: settings.userVerification.rawValue) ?? .required
        authenticators = try AuthenticatorPolicy(settings.authenticators)
        // A browser that is not asked for attestation may blank the AAGUID that the lists are judged by.
        asksForAttestation =
            settings.authenticators.attestation != .none || authenticators.allowedAAGUIDs != nil
            || !authenticators.deniedAAGUIDs.isEmpty
        requiresInvitation = settings.signup == .invite
        isStaff = settings.accounts == .staff
        adminGroup = try Self.group(settings.adminGroup, for: .adminGroup)
        helpdeskGroup = try Self.group(settings.helpdeskGroup, for: .helpdeskGroup)
        appleAppsSignFirstOrigin = !settings.appleApps.isEmpty && firstOrigin == "https://\(settings.rpID)"
        guard adminGroup == nil || adminGroup != helpdeskGroup else {
            throw SettingsError(.helpdeskGroup, "It is the same as \(Key.adminGroup.name). Give each its own group.")
        }
    }

    private static func group(_ text: String?, for key: Key) throws(SettingsError) -> GroupName? {
        do {
            return try text.map(GroupName.init)
        } catch {
            throw SettingsError(key, "\(error)")
        }
    }
}

extension AuthenticatorPolicy {
    fileprivate init(_ settings: AuthenticatorSettings) throws(SettingsError) {
        self.init()
        if !settings.algorithms.isEmpty { algorithms = try settings.algorithms.map(Self.algorithm) }
        requiresTrustedAttestation = settings.attestation == .trusted
        requiresDeviceBoundKey = settings.requireDeviceBound
        allowedAAGUIDs = settings.allowedAAGUIDs.isEmpty ? nil : Set(settings.allowedAAGUIDs.compactMap(AAGUID.init))
        deniedAAGUIDs = Set(settings.deniedAAGUIDs.compactMap(AAGUID.init))
        if let path = settings.attestationRoots { roots = try Self.roots(at: path, for: .attestationRoots) }
        if let paths = settings.metadata {
            let root = try Self.roots(at: paths.root, for: .metadataRoot)
            metadata = try Self.load(paths.blob, for: .metadataBlob) {
                try Metadata(possiblyExpired: $0, root: root, at: Date())
            }
        }
    }

    private static func algorithm(_ name: String) throws(SettingsError) -> COSEAlgorithm {
        let known = COSEAlgorithm.credentialAlgorithms
        guard let algorithm = COSEAlgorithm(name: name) ?? Int(name).flatMap(COSEAlgorithm.init),
            known.contains(algorithm)
        else {
            throw SettingsError(.algorithms, "Choose from \(known.map(\.name).joined(separator: ", ")).")
        }
        return algorithm
    }

    private static func roots(at path: String, for key: Key) throws(SettingsError) -> TrustRoots {
        try load(path, for: key) { try TrustRoots(pem: String(decoding: $0, as: UTF8.self)) }
    }

    private static func load<Loaded>(
        _ path: String, for key: Key, _ decode: ([UInt8]) throws -> Loaded
    ) throws(SettingsError) -> Loaded {
        do {
            return try decode(try Files.read(path, limit: 64 << 20))
        } catch {
            throw SettingsError(key, (error as? TrustSourceError)?.reason ?? "\(error)")
        }
    }
}
