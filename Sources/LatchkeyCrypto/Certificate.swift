internal import LatchkeyOpenSSL

/// An X.509 certificate. Threads may share it: OpenSSL locks the little that it computes lazily.
package final class Certificate: @unchecked Sendable {
    /// One part of a distinguished name.
    package struct Attribute: Sendable, Equatable {
        package let oid: String
        package let value: String
    }

    package struct Extension: Sendable {
        package let isCritical: Bool
        /// DER, without the OCTET STRING that wraps every extension.
        package let value: [UInt8]
    }

    let handle: OpaquePointer

    private init(owning handle: OpaquePointer) {
        self.handle = handle
    }

    /// Nil unless the bytes are exactly one certificate.
    package convenience init?(der: [UInt8]) {
        let (handle, isWhole) = der.withUnsafeBufferPointer { bytes in
            var cursor = bytes.baseAddress
            let handle = clearingErrors { d2i_X509(nil, &cursor, bytes.count) }
            return (handle, cursor == bytes.baseAddress?.advanced(by: bytes.count))
        }
        guard let handle, isWhole else {
            X509_free(handle)
            return nil
        }
        self.init(owning: handle)
    }

    /// Every `CERTIFICATE` block of the text. Nil if one is damaged, so that none is dropped unnoticed.
    package static func all(inPEM pem: String) -> [Certificate]? {
        readingPEM(pem) { source in
            var certificates: [Certificate] = []
            while let handle = PEM_read_bio_X509(source, nil, noPassword, nil) {
                certificates.append(Certificate(owning: handle))
            }
            return ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE ? certificates : nil
        }
    }

    deinit { X509_free(handle) }

    /// 1, 2 or 3.
    package var version: Int { X509_get_version(handle) &+ 1 }

    package var subject: [Attribute] { Self.attributes(of: X509_get_subject_name(handle)) }
    package var issuer: [Attribute] { Self.attributes(of: X509_get_issuer_name(handle)) }

    /// For people to read: the first and last moments at which the certificate is valid.
    package var validity: String {
        [X509_get0_notBefore(handle), X509_get0_notAfter(handle)].map { time in
            var parts = tm()
            guard clearingErrors({ ASN1_TIME_to_tm(time, &parts) }) == 1 else { return "(unreadable)" }
            var text = [UInt8](repeating: 0, count: 32)
            let length = strftime(&text, text.count, "%Y-%m-%dT%H:%M:%SZ", &parts)
            return String(decoding: text[..<length], as: UTF8.self)
        }.joined(separator: " to ")
    }

    /// The last moment at which the certificate is valid, as a Unix time. Zero if it is unreadable.
    package var expiry: Int {
        var parts = tm()
        return clearingErrors({ ASN1_TIME_to_tm(X509_get0_notAfter(handle), &parts) }) == 1 ? timegm(&parts) : 0
    }

    /// Nil for a type, curve or size of key that is not supported.
    package var publicKey: PublicKey? {
        clearingErrors { X509_get0_pubkey(handle).flatMap(KeyMaterial.init(reading:)) }.flatMap(PublicKey.init)
    }

    /// The SHA-1 of the subject public key, by which FIDO metadata names U2F certificates (RFC 5280 §4.2.1.2).
    package var keyIdentifier: [UInt8] {
        Digest.sha1.hash(Self.bytes(of: X509_get0_pubkey_bitstr(handle)))
    }

    /// Whether basic constraints say that this is a certificate authority.
    package var isAuthority: Bool {
        clearingErrors { X509_get_extension_flags(handle) & UInt32(EXFLAG_CA) != 0 }
    }

    package var extendedKeyUsages: [String] {
        items(ofExtension: NID_ext_key_usage, free: ASN1_OBJECT_free) { [Self.oid($0)] }
    }

    /// The attributes of every directory name among the subject's alternative names.
    package var alternativeNameAttributes: [Attribute] {
        items(ofExtension: NID_subject_alt_name, free: { GENERAL_NAME_free(UnsafeMutablePointer($0)) }) { item in
            let name = UnsafePointer<GENERAL_NAME>(item).pointee
            return name.type == GEN_DIRNAME ? Self.attributes(of: name.d.directoryName) : []
        }
    }

    /// Whether the certificate names exactly this host. A wildcard does not count.
    package func isIssued(toHost host: String) -> Bool {
        clearingErrors { X509_check_host(handle, host, 0, UInt32(X509_CHECK_FLAG_NO_WILDCARDS), nil) == 1 }
    }

    package subscript(extension oid: String) -> Extension? {
        for index in 0..<max(0, X509_get_ext_count(handle)) {
            guard let item = X509_get_ext(handle, index), Self.oid(X509_EXTENSION_get_object(item)) == oid else {
                continue
            }
            return Extension(
                isCritical: X509_EXTENSION_get_critical(item) == 1, value: Self.bytes(of: X509_EXTENSION_get_data(item))
            )
        }
        return nil
    }

    private func items<Item>(
        ofExtension nid: Int32, free: (OpaquePointer) -> Void, read: (OpaquePointer) -> [Item]
    ) -> [Item] {
        clearingErrors {
            guard let stack = OpaquePointer(X509_get_ext_d2i(handle, nid, nil, nil)) else { return [] }
            defer { OPENSSL_sk_free(stack) }
            var items: [Item] = []
            while let item = OpaquePointer(OPENSSL_sk_shift(stack)) {
                items += read(item)
                free(item)
            }
            return items
        }
    }

    private static func attributes(of name: OpaquePointer?) -> [Attribute] {
        (0..<X509_NAME_entry_count(name)).map { index in
            let entry = X509_NAME_get_entry(name, index)
            var text: UnsafeMutablePointer<UInt8>?
            let length = clearingErrors { ASN1_STRING_to_UTF8(&text, X509_NAME_ENTRY_get_data(entry)) }
            defer { latchkey_free(text) }
            // Cut, because comparing a long run of combining marks is slow. No name that is looked for comes near this.
            let kept = UnsafeBufferPointer(start: text, count: min(max(0, Int(length)), 256))
            let value = String(decoding: kept, as: UTF8.self)
            return Attribute(oid: oid(X509_NAME_ENTRY_get_object(entry)), value: value)
        }
    }

    /// Dotted form. One too long for the buffer is cut, and is still longer than any that is looked for.
    private static func oid(_ object: OpaquePointer?) -> String {
        var buffer = [UInt8](repeating: 0, count: 128)
        _ = clearingErrors { OBJ_obj2txt(&buffer, Int32(buffer.count), object, 1) }
        return String(decoding: buffer.prefix { $0 != 0 }, as: UTF8.self)
    }

    private static func bytes(of string: UnsafePointer<ASN1_STRING>?) -> [UInt8] {
        guard let string, let start = ASN1_STRING_get0_data(string) else { return [] }
        return Array(UnsafeBufferPointer(start: start, count: Int(ASN1_STRING_length(string))))
    }
}
