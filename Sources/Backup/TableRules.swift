import MariaDB

/// What a restore does to one table. A restore never gives back access, so every table needs a decision here.
package struct TableRule: Sendable {
    enum Fate: Sendable {
        /// Every row goes. For whatever lets someone in without a passkey check.
        case emptied
        /// The rows in use stay, and the backup's are not wanted.
        case untouched
        /// The same, but a backup from another installation empties the table.
        case untouchedOrEmptied
        /// The backup's rows take the place of those in use, once `AccountRevocations` has been applied to them.
        case replaced
        /// Only rows whose `key` is in both stay, as they are now. So what was removed or narrowed stays so, and what
        /// was added goes. `label` names the row `r` in the report, under `noun`. It may read `account (id, name)`.
        /// From another installation, the backup's rows are taken.
        case survivors(key: [String], noun: String, label: SQL)
        /// The rows in use stay, and gain those of the backup that they lack. For records of what has happened.
        /// From another installation, the backup's rows are taken.
        case merged
    }

    /// `user` comes first, because a request that changes an account locks that row first.
    package static let all: [TableRule] = [
        TableRule("user", .replaced),
        TableRule("usercredential", .replaced),
        TableRule("relyingparty", .replaced),

        TableRule(
            "usergroup",
            .survivors(
                key: ["user_id", "name"], noun: "memberships",
                label: "CONCAT_WS(' in ', (SELECT name FROM account WHERE id = r.user_id), r.name)")),
        TableRule("apikey", .survivors(key: ["id"], noun: "keys", label: "r.name")),
        TableRule("app", .survivors(key: ["id"], noun: "apps", label: "r.name")),
        TableRule("webhook", .survivors(key: ["id"], noun: "webhooks", label: "r.id")),

        TableRule("usersession", .emptied),
        TableRule("usergrant", .emptied),
        TableRule("userticket", .emptied),
        TableRule("userchallenge", .emptied),
        TableRule("appauthorization", .emptied),
        TableRule("apptoken", .emptied),
        TableRule("gatepass", .emptied),
        TableRule("gatecode", .emptied),
        TableRule("personaltoken", .emptied),
        TableRule("devicecode", .emptied),
        TableRule("deviceguess", .emptied),

        TableRule("event", .merged),
        TableRule("appsession", .merged),
        TableRule("erasure", .merged),
        TableRule("retired", .merged),
        TableRule("removedpasskey", .merged),
        TableRule("reservedname", .merged),

        // The backup's signing keys may have been discarded because they leaked. With none, the pool makes new ones.
        TableRule("signingkey", .untouchedOrEmptied),
        // What waits to be sent names rows of the `event` and `appsession` in use.
        TableRule("delivery", .untouchedOrEmptied),
        // A challenge is good under the sealing key in use, unless it is marked as spent.
        TableRule("serverkey", .untouched),
        TableRule("userauthchallenge", .untouched),
        TableRule("sweepclock", .untouched),
        TableRule("schemaversion", .untouched),
    ]

    package let table: String
    let fate: Fate

    private init(_ table: String, _ fate: Fate) {
        self.table = table
        self.fate = fate
    }
}
