import Accounts
import LatchkeyWire

// What both the operations and the commands' `--json` print.

extension AuditEntry: JSONConvertible {
    package var json: JSON {
        [
            "id": id, "at": at, "action": action, "refusal": refusal, "anonymous": isAnonymous, "userId": userID,
            "externalId": externalID, "username": username, "actor": actor?.label, "actorKind": actor?.kind.rawValue,
            "actorId": actor?.id, "actorName": actor?.name, "detail": detail, "newBrowser": isFromNewBrowser,
            "passkeyName": passkeyName, "app": appID,
            "address": address, "userAgent": userAgent, "requestId": requestID,
        ]
    }
}

extension CSVWriter {
    package static let events: CSVWriter = CSVWriter(columns: [
        "at", "action", "refusal", "username", "actor", "detail", "passkeyName", "address", "userAgent", "userId",
        "externalId", "id",
    ])
    package static let invitations: CSVWriter = CSVWriter(columns: [
        "username", "displayName", "email", "groups", "url", "expiresAt",
    ])
}

extension DayCount: JSONConvertible {
    package var json: JSON { ["day": day, "signIns": signIns, "refusals": refusals] }
}

extension GroupOverview: JSONConvertible {
    package var json: JSON {
        ["name": name, "members": members, "moreMembers": hasMoreMembers, "role": role?.rawValue]
    }
}

extension Invitee {
    package var json: JSON {
        [
            "username": username, "displayName": displayName, "email": email, "givenName": personalName.given,
            "familyName": personalName.family, "groups": groups,
        ]
    }
}

extension PeopleFile.Entry: JSONConvertible {
    package var json: JSON { invitee.json + ["row": row, "problem": problem?.code, "reason": problem?.description] }
}

extension Invitation {
    package var json: JSON {
        let actor = maker.actor
        return invitee.json + [
            "id": String(id), "createdAt": createdAt, "expiresAt": expiresAt, "actor": actor.label,
            "actorKind": actor.kind.rawValue, "actorId": actor.id, "actorName": actor.name, "role": maker.role.rawValue,
        ]
    }
}
