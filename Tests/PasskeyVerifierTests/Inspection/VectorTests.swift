import Foundation
import Inspection
import LatchkeyWire
import PasskeyVerifier
import Testing

/// The specification's examples and captures of real authenticators, which are kept outside the repository.
private enum Vectors {
    static let folder: URL = URL(filePath: #filePath).appending(path: "../../../../../shared/vectors").standardized

    static let names: [String] =
        ((try? FileManager.default.subpathsOfDirectory(atPath: folder.path)) ?? []).filter { $0.hasSuffix(".json") }
        .sorted()

    static func read(_ name: String) throws -> JSON {
        try JSON(parsing: Array(Data(contentsOf: folder.appending(path: name))))
    }
}

@Suite(.enabled(if: !Vectors.names.isEmpty, "The public test vectors are not beside this checkout."))
struct VectorTests {
    private func inspect(_ json: JSON) throws -> Inspection {
        Inspection(try InspectionCase(json: json, now: Site.time))
    }

    @Test(arguments: Vectors.names)
    func givesTheExpectedResult(_ name: String) throws {
        let vector = try Vectors.read(name)
        let result = try inspect(vector).json
        for member in try #require(vector["expect"]?.members) where member.name != "why" {
            #expect(result[member.name] == member.value, "\(member.name) in \(result.text)")
        }
        #expect(result["trusted"]?.bool == (result["ok"]?.bool == true && vector["roots"] != .array([])))
    }

    @Test(arguments: Vectors.names)
    func failsWithAnotherChallenge(_ name: String) throws {
        var vector = try Vectors.read(name)
        var challenge = try #require(vector["challenge"]?.string.flatMap(Base64.decode))
        challenge[0] ^= 1
        vector["challenge"] = .string(Base64.url(challenge))
        #expect(try inspect(vector).failure?.check == .challengeMismatch)
    }

    @Test(arguments: Vectors.names)
    func failsOnceAnySignedByteChanges(_ name: String) throws {
        var vector = try Vectors.read(name)
        // Without roots, nothing but the statement's own checks can notice.
        vector["roots"] = nil
        for (member, positions) in try signedPositions(in: vector) {
            let original = try bytes(member, of: vector)
            for position in positions {
                var (changed, bytes) = (vector, original)
                bytes[position] ^= 1 << (position % 8)
                changed["credential"]?["response"]?[member] = .string(Base64.url(bytes))
                try #require(try inspect(changed).failure != nil, "byte \(position) of \(member)")
            }
        }
    }

    private func bytes(_ member: String, of vector: JSON) throws -> [UInt8] {
        try #require(vector["credential"]?["response"]?[member]?.string.flatMap(Base64.decode))
    }

    private func signedPositions(in vector: JSON) throws -> [(member: String, positions: Range<Int>)] {
        func whole(_ member: String) throws -> (String, Range<Int>) { (member, try bytes(member, of: vector).indices) }
        guard vector["ceremony"]?.string == "registration" else {
            return try ["clientDataJSON", "authenticatorData", "signature"].map(whole)
        }
        let encoded = try bytes("attestationObject", of: vector)
        let object = try AttestationObject(parsing: encoded)
        guard object.format != "none" else { return [] }
        let (data, credential) = (object.authenticatorData, object.credential)
        // U2F signs neither flags, counter nor AAGUID.
        let covered = object.format == "fido-u2f" ? [data.rpIDHash, credential.id, credential.publicKey] : [data.bytes]
        let parts = covered + ["sig", "certInfo", "pubArea"].compactMap { object.statement[$0]?.bytes }
        return try [whole("clientDataJSON")]
            + parts.map { ("attestationObject", try #require(encoded.firstRange(of: $0))) }
    }
}
