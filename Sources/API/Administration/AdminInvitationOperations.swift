import Accounts
import Administration
import Endpoints
import LatchkeyWire
import Settings

/// Inviting many people at once, and changing an invitation.
enum AdminInvitationOperations {
    struct FileRequest: Decodable {
        let file: String
        let dryRun: Bool?
        let expiresIn: Int?
    }

    struct UpdateRequest: Decodable {
        let id: String
        let username: String?
        let displayName: String?
        let givenName: String?
        let familyName: String?
        let email: String?
        let groups: [String]?
        let reissue: Bool?
        let expiresIn: Int?
    }

    static func inviteFromFile(_ context: RequestContext, _ administrator: Administrator, _ request: FileRequest) throws
        -> JSON
    {
        guard let bytes = Base64.decode(request.file) else { throw Refusal.invalidArgument("file must be base64.") }
        let file = try PeopleFile(bytes)
        guard request.dryRun == true else {
            let invitations = try administrator.grants.invite(file, for: AdminGrantOperations.life(request.expiresIn))
                .map { context.settings.json(of: $0) }
            let writer = CSVWriter.invitations
            return ["invitations": invitations, "csv": writer.header + writer.lines(invitations)]
        }
        let emptyGroups = try administrator.directory.emptyGroups(among: file.entries.flatMap(\.invitee.groups))
        let rows = try administrator.grants.preview(file)
        return ["rows": rows, "emptyGroups": emptyGroups, "ignoredColumns": file.ignoredColumns]
    }

    static func update(_ context: RequestContext, _ administrator: Administrator, _ request: UpdateRequest) throws
        -> JSON
    {
        let life = try AdminGrantOperations.life(request.expiresIn)
        let name = try PersonalName.Change(givenName: request.givenName, familyName: request.familyName)
        let changed = try administrator.grants.changeInvitation(
            request.id, reissuing: request.reissue == true, for: life
        ) { old in
            var invitee = try Invitee(
                username: request.username ?? old.username, displayName: request.displayName ?? old.displayName,
                email: request.email ?? old.email, groups: Set((request.groups ?? old.groups).map(GroupName.init)))
            invitee.personalName = old.personalName.applying(name)
            return invitee
        }
        let url = changed.grant.map { context.settings.invitationURL(of: $0) }
        return changed.invitation.json + ["url": url]
    }
}
