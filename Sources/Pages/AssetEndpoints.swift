import Endpoints
import HTTP

/// Serves each asset, and each area of the catalogue, at its plain and its versioned addresses.
struct AssetEndpoints {
    /// A browser runs a module from another origin only if that origin allows it.
    private static let modulesForSites: [String] = ["latchkey.js", "forms.js"]

    let renderer: PageRenderer
    let headers: [(name: String, value: String)]

    var all: [Endpoint] {
        renderer.assets.contents.map(asset) + renderer.catalogue.areas.keys.map(catalogue)
    }

    private var languages: [Language] { Array(renderer.catalogue.languages.keys) }

    private func asset(named name: String, _ content: [UInt8]) -> Endpoint {
        let plain = StaticFile(content, type: PageFiles.mediaType(of: name) ?? "", headers: headers)
        return endpoint(name, versions: renderer.assets.versions(of: name, in: languages), plain: plain.response(to:))
    }

    /// At the plain address, which an operator's page uses, the request's header chooses the language.
    private func catalogue(area: String) -> Endpoint {
        let name = Assets.catalogueName(ofArea: area)
        var versions: [String: [UInt8]] = [:]
        let plain = TranslatedFile(renderer.catalogue, type: PageFiles.mediaType(of: name) ?? "", headers: headers) {
            let module = renderer.catalogue.module(of: area, in: $0)
            versions[renderer.assets.query(of: name, language: $0.description)] = module
            return module
        }
        return endpoint(name, versions: versions, plain: plain.response(to:))
    }

    /// During an upgrade a page may ask this pool for another pool's version. It gets the plain file, which no cache
    /// keeps under the wrong address.
    private func endpoint(
        _ name: String, versions: [String: [UInt8]], plain: @escaping @Sendable (Request) -> Response
    ) -> Endpoint {
        let type = PageFiles.mediaType(of: name) ?? ""
        let files = Dictionary(
            uniqueKeysWithValues: versions.map {
                (Array($0.utf8), StaticFile($1, type: type, caching: .forever, headers: headers))
            })
        var endpoint = Endpoint.file(at: .underBase("latchkey/" + name)) {
            files[$0.query]?.response(to: $0) ?? plain($0)
        }
        if Self.modulesForSites.contains(name) { endpoint.origins = .everyOrigin }
        return endpoint
    }
}
