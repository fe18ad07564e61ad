// Making, listing, changing and withdrawing invitations.
import { ask } from "./admin-dialog.js";
import { actorOf } from "./admin-events.js";
import { agreesToNewGroups, splitGroups, suggestGroups } from "./admin-groups.js";
import "./admin-onboarding.js";
import { client, isAdministrator, onAction, onFailure } from "./admin-session.js";
import { addressOf, dateAndTime, go, groupBadges, linkPanel, pagedList, row } from "./admin-view.js";
import { lines } from "./describe.js";
import { t } from "./messages.js";
import { field, find, say } from "./page.js";

/**
 * @typedef {import("./admin-events.js").Acted & {id: string, username: string | null, displayName: string | null,
 *   email: string | null, groups: string[], expiresAt: string, role: string}} Invitation
 */

const form = /** @type {HTMLFormElement} */ (find("#invite"));
const FIELDS = ["username", "display-name", "email", "groups"].map((name) => field(`#invite-${name}`));
const loadInvitations = pagedList("#invitations", "adminListInvitations", "invitations", invitationRow);
const showLink = linkPanel("#invitation-link");
/**
 * The invitations that a list has shown, by id.
 * @type {Map<string, Invitation>}
 */
const listed = new Map();
/** @type {Invitation | undefined} */
let edited;

/** @param {URLSearchParams} query */
export async function showInvitations(query) {
  if (isAdministrator()) suggestGroups();
  await loadInvitations();
  edit(listed.get(query.get("id") ?? ""));
}

/**
 * Where the invitation is changed.
 * @param {Invitation} invitation
 */
export function placeOf(invitation) {
  if (mayChange(invitation)) listed.set(invitation.id, invitation);
  return { view: "invitations", id: invitation.id };
}

/** @param {Invitation} invitation */
export function titleOfInvitation({ username, displayName, email }) {
  return username || displayName || email || t("admin.invitations.unnamed");
}

/** @param {Invitation} invitation */
function mayChange({ role }) {
  return isAdministrator() || role === "helpdesk";
}

/** @param {Invitation} [invitation] Without one, the form makes a new invitation. */
function edit(invitation) {
  if (invitation || edited) {
    const values = [invitation?.username, invitation?.displayName, invitation?.email, invitation?.groups.join(", ")];
    FIELDS.forEach((input, index) => (input.value = values[index] ?? ""));
  }
  edited = invitation;
  find("[data-view=invitations]").toggleAttribute("data-editing", Boolean(invitation));
  find("[type=submit]", form).textContent = t(invitation ? "common.save" : "admin.invite.create");
  if (invitation) FIELDS[0].focus();
}

/** @param {boolean} reissue */
async function save(reissue) {
  const [username, displayName, email, typedGroups] = FIELDS.map((input) => input.value.trim());
  const invitee = { username, displayName, email, groups: splitGroups(typedGroups) };
  if (!(await agreesToNewGroups(invitee.groups.filter((group) => !edited?.groups.includes(group))))) return;
  const answer = await (edited
    ? client.call("adminUpdateInvitation", { ...invitee, id: edited.id, reissue })
    : client.call("adminInvite", invitee));
  if (edited) {
    say(t(answer.url ? "admin.invite.reissued" : "admin.invite.changed"));
    listed.delete(edited.id);
    history.replaceState(null, "", addressOf({ view: "invitations" }));
  }
  edit();
  form.reset();
  if (answer.url) showLink(answer);
  await loadInvitations();
}

/** @param {Invitation} invitation */
function invitationRow(invitation) {
  const { id, displayName, email, groups, expiresAt } = invitation;
  const title = titleOfInvitation(invitation);
  const address = addressOf(placeOf(invitation));
  const actions = [
    { label: t("admin.edit"), run: () => go(address), isHarmless: true },
    { label: t("admin.withdraw.action"), run: () => withdraw(id) },
  ];
  return row({
    title,
    badges: groupBadges(groups),
    facts: lines(
      [displayName, email].filter((text) => text !== title),
      [t("admin.invitations.expires", { when: dateAndTime(expiresAt) }), actorOf(invitation)],
    ),
    action: mayChange(invitation) ? actions : null,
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

onAction(form, () => save(false));
onAction(find("#reissue"), () => save(true));
addEventListener("invited", () => loadInvitations().catch(onFailure));
