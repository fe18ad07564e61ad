import Harness
import Testing

struct RelatedOriginTests {
    private static let cases: [(hosts: String, refused: [String])] = [
        // Seven related origins, and one label.
        ("example.com example.de example.fr example.co.uk www.example.it example.com.au example.es example.nl", []),
        ("example.com a.co.uk b.co.uk c.co.uk d.co.uk www.a.de", []),
        // Five related origins, and with the RP ID's own, six labels.
        ("example.com a.com b.com c.com d.com e.com a.de", ["e.com"]),
        // An origin within the RP ID does not need the file.
        ("a.com b.com c.com d.com e.com example.com example.de", ["example.de"]),
        // Private suffixes, and the list's wildcards and exceptions.
        ("example.com a.github.io b.github.io a.x.ck www.ck x.www.ck c.x.ck d.x.ck", ["d.x.ck"]),
    ]

    /// The doctor is given no URL, so it fetches none of these.
    @Test(arguments: cases) func theDoctorCountsLabelsAsBrowsersDo(hosts: String, refused: [String]) throws {
        let folder = try TemporaryFolder()
        let settings = """
            LATCHKEY_RP_ID=example.com
            LATCHKEY_ORIGINS=\(hosts.split(separator: " ").map { "https://" + $0 }.joined(separator: ","))
            LATCHKEY_DATABASE=mariadb://x@localhost/x?socket=\(folder.path)/none
            LATCHKEY_LISTEN=\(folder.path)/none
            """
        let report = try Programs.run([Programs.latchkey, "doctor", "--config", folder.write("env", settings)]).output
        #expect(report.contains("is within the RP ID") && !report.contains("not counted"))
        #expect(report.matches(of: /refuse the related origin https:\/\/([^:]+)/).map { String($0.1) } == refused)
    }
}
