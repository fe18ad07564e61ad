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

extension DayCount: JSONConvertible {
    package var json: JSON { ["day": day, "signIns": signIns, "refusals": refusals] }
}

extension GroupOverview: JSONConvertible {
    package var json: JSON {
        ["name": name, "members": members, "moreMembers": hasMoreMembers, "role": role?.rawValue]
    }
}

extension Invitation {
    package var json: JSON {
        let actor = maker.actor
        return [
            "id": String(id), "username": invitee.username, "displayName": invitee.displayName, "email": invitee.email,
            "givenName": invitee.personalName.given, "familyName": invitee.personalName.family,
            "groups": invitee.groups, "createdAt": createdAt, "expiresAt": expiresAt, "actor": actor.label,
            "actorKind": actor.kind.rawValue, "actorId": actor.id, "actorName": actor.name, "role": maker.role.rawValue,
        ]
    }
}
