import LatchkeyWire
import OAuth
import Testing

struct RedirectURITests {
    @Test(arguments: [
        "https://app.example.com", "https://app.example.com:8443/a/b?c=d", "http://localhost:3000/cb",
        "http://127.0.0.1/cb", "http://[::1]:9/cb", "http://wiki.localhost/", "com.example.app:/callback",
        "app.immich:///oauth-callback", "oc://android.opencloud.eu", "x-cyberduck-action:oauth",
    ])
    func accepts(_ text: String) throws {
        #expect(try RedirectURI(text).description == text)
    }

    @Test(arguments: [
        "", "/callback", "app.example.com/cb", "app.example.com:8443/cb", "http://app.example.com/",
        "http://localhost.example.com/", "http://127.0.0.1.example.com/", "http://localhost@example.com/",
        "http://10.0.0.1/", "https://user@example.com/", "https://*.example.com/", "https://example.com/#x",
        "https:example.com", "https:///cb", #"https://example.com\cb"#, "https://example.com/a b",
        "https://exämple.com/", "javascript:alert(1)", "data:text/html,x", "file:///etc/passwd", "JavaScript:alert(1)",
        "blob:https://example.com/1", "view-source:https://example.com/", "web+app:/cb", "localhost:3000/cb", "myapp:",
    ])
    func refuses(_ text: String) {
        #expect(throws: InvalidValue.self) { try RedirectURI(text) }
    }
}
