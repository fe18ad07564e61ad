import Harness
import Posix

/// Unmodified Apache with mod_auth_openidc and the manual's recipe, which the site has followed. It guards `private/`.
final class Apache {
    let home: String
    private let process: ChildProcess

    init(on site: AppSite, adding further: String = "") throws {
        let folder = site.folder.path
        home = "https://wiki.example.test:\(site.appPort)/"
        let modules = [
            "mpm_event", "authn_core", "authz_core", "authz_user", "dir", "include", "mime", "ssl", "auth_openidc",
        ]
        let own = """
            \(modules.map { "LoadModule \($0)_module /usr/lib/apache2/modules/mod_\($0).so" }.joined(separator: "\n"))
            ServerName wiki.example.test
            Listen 127.0.0.1:\(site.appPort) https
            PidFile \(folder)/apache.pid
            ErrorLog \(folder)/error.log
            DocumentRoot \(folder)/www
            TypesConfig /dev/null
            AddType text/html .html
            AddOutputFilter INCLUDES .html
            Options +Includes
            SSLEngine on
            SSLCertificateFile \(site.certificate.certificate)
            SSLCertificateKeyFile \(site.certificate.key)
            OIDCCABundlePath \(site.certificate.authority)

            """
        let configuration = try site.folder.write("apache.conf", own + further + "\n" + site.blocks[0])
        try site.folder.write("www/index.html", "The wiki's front door")
        let claims = ["name", "email", "groups"].map { #"<!--#echo var="OIDC_CLAIM_\#($0)" -->"# }.joined(
            separator: ", ")
        try site.folder.write("www/private/index.html", "Hello, \(claims). " + site.blocks[1])
        process = try site.start(
            site.unprivileged(["/usr/sbin/apache2", "-d", folder, "-f", configuration, "-DFOREGROUND"]))
    }

    /// A gentle stop lets it remove its semaphores.
    deinit { process.stop() }
}
