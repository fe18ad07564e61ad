import Harness
import LatchkeyWire
import Settings
import Testing

@Test func invitesFromAFileAndExportsTheEvents() throws {
    let site = try Stack([.accounts: "staff"])
    let folder = try TemporaryFolder()
    let file = try folder.write("people.csv", "Username;Name;Groups\r\nada;Ada;staff\r\nbob;Bob;\r\n")
    let first = try site.latchkey("invite", "--from", file, "--json")
    let invitations = try #require(try JSON(parsing: Array(first.checked().utf8))["invitations"]?.array)
    #expect(invitations.map { $0["username"]?.string } == ["ada", "bob"])
    #expect(first.errors.contains("the group staff has no members"))
    let second = try site.latchkey("invite", "--from", file)
    #expect(second.status != 0 && second.output.isEmpty && second.errors.contains("Row 3"))

    let csv = try site.latchkey("events", "--csv", "--since", "2020-01-01", "--action", "create_invitation").checked()
    #expect(csv.hasPrefix("at,action,") && csv.split(separator: "\r\n").count == 3)
    #expect(try site.latchkey("events", "--csv", "--until", "2020-01-01").checked().split(separator: "\r\n").count == 1)
}
