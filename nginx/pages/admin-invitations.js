// Making, listing and withdrawing invitations.
import { ask } from "./admin-dialog.js";
import { actorOf } from "./admin-events.js";
import { agreesToNewGroups, suggestGroups } from "./admin-groups.js";
import { client, isAdministrator, onAction } from "./admin-session.js";
import { dateAndTime, linkPanel, pagedList, row } from "./admin-view.js";
import { lines } from "./describe.js";
import { t } from "./messages.js";
import { field, find, say } from "./page.js";

/**
 * @typedef {import("./admin-events.js").Acted & {id: string, username: string | null, displayName: string | null,
 *   email: string | null, groups: string[], expiresAt: string, role: string}} Invitation
 */

const form = /** @type {HTMLFormElement} */ (find("#invite"));
const loadInvitations = pagedList("#invitations", "adminListInvitations", "invitations", invitationRow);
const showLink = linkPanel("#invitation-link");

export function showInvitations() {
  if (isAdministrator()) suggestGroups();
  return loadInvitations();
}

async function invite() {
  const [username, displayName, email, typedGroups] = ["username", "display-name", "email", "groups"].map(
    (name) => field(`#invite-${name}`).value.trim() || undefined,
  );
  const groups = typedGroups?.split(/[,，、]/).map((name) => name.trim()).filter(Boolean);
  if (!(await agreesToNewGroups(groups ?? []))) return;
  showLink(await client.call("adminInvite", { username, displayName, email, groups }));
  form.reset();
  await loadInvitations();
}

/** @param {Invitation} invitation */
function invitationRow(invitation) {
  const { id, username, displayName, email, groups, expiresAt, role } = invitation;
  const title = username || displayName || email || t("admin.invitations.unnamed");
  const mayWithdraw = isAdministrator() || role === "helpdesk";
  return row({
    title,
    badges: groups.map((label) => ({ label, kind: "group" })),
    facts: lines(
      [displayName, email].filter((text) => text !== title),
      [t("admin.invitations.expires", { when: dateAndTime(expiresAt) }), actorOf(invitation)],
    ),
    action: mayWithdraw ? { label: t("admin.withdraw.action"), run: () => withdraw(id) } : null,
  });
}

/** @param {string} id */
async function withdraw(id) {
  const [question, detail] = [t("admin.withdraw.question"), t("admin.withdraw.detail")];
  if (!(await ask({ question, detail, action: t("admin.withdraw.action") }))) return;
  await client.call("adminRevokeInvitation", { id });
  find("#invitation-link").hidden = true;
  await loadInvitations();
  find("#open-heading").focus({ preventScroll: true });
  say(t("admin.withdraw.done"));
}

onAction(form, invite);
