// One person: profile, groups, passkeys, sessions and recent events, and the changes to each.
import { agrees, ask } from "./admin-dialog.js";
import { eventRow } from "./admin-events.js";
import { exportList } from "./admin-export.js";
import { agreesToNewGroups, suggestGroups } from "./admin-groups.js";
import { brokenInto, leaving, lostDevice, takesLink } from "./admin-guides.js";
import { lastSeen, statusBadges } from "./admin-people.js";
import { sayOnceClosed, showAppUses } from "./admin-person-apps.js";
import { actor, client, isAdministrator, onAction } from "./admin-session.js";
import { showTokens } from "./admin-tokens.js";
import { addressOf, badgeElement, dateAndTime, go, groupBadges, linkPanel, row, titleOf } from "./admin-view.js";
import { describePasskey, describeSession, lines } from "./describe.js";
import { t } from "./messages.js";
import { field, fill, find, hasCode, say } from "./page.js";

const RECENT_EVENTS = 8;
/** No registry is larger. */
const MOST_APPS = 500;
const FIELDS = {
  username: field("#username"),
  displayName: field("#display-name"),
  givenName: field("#given-name"),
  familyName: field("#family-name"),
  email: field("#email"),
};
const FIELD_NAMES = /** @type {(keyof typeof FIELDS)[]} */ (Object.keys(FIELDS));

const showLink = linkPanel("#person-link");
/**
 * The person on show, to whom every button applies.
 * @type {import("./admin-session.js").PersonDetails}
 */
let person;

/** @param {URLSearchParams} query */
export function showPerson(query) {
  if (isAdministrator()) suggestGroups();
  return load(query.get("id") ?? "");
}

/** @param {string} userId */
async function load(userId) {
  const [details, { events }, { access }] = await Promise.all([
    client.call("adminReadUser", { userId }),
    client.call("adminListEvents", { userId, order: "newest", limit: RECENT_EVENTS }),
    client.call("adminListAccess", { userId, limit: MOST_APPS }),
  ]);
  // A slow answer about one person must not appear under the address of another.
  if (new URLSearchParams(location.search).get("id") !== userId) return;
  person = details;
  showSummary();
  showLists();
  showAppUses(userId, person.apps);
  find("#open-apps").replaceChildren(...access.map(accessRow));
  find("#export-apps").hidden = access.length === 0;
  find("#history").replaceChildren(...events.map((/** @type {any} */ event) => eventRow(event, false)));
  await showTokens(userId, !isProtected());
}

/** @param {{clientId: string, appName: string, through: string[]}} access */
function accessRow({ clientId, appName, through }) {
  return row({ title: appName, place: { view: "app", id: clientId }, badges: groupBadges(through) });
}

/** The helpdesk may not change those who administer. */
function isProtected() {
  return !isAdministrator() && person.role !== null;
}

function showSummary() {
  const { userId, externalId, createdAt, disabled } = person;
  fill({
    person: titleOf(person),
    "person-facts": lines(
      [createdAt && t("admin.person.created", { when: dateAndTime(createdAt) })],
      [lastSeen(person)],
      [t("admin.person.id", { id: userId }), externalId && t("admin.person.externalId", { id: externalId })],
    ),
    "codes-left": t("admin.person.codesLeft", { count: person.recoveryCodesLeft }),
  });
  find("#person-badges").replaceChildren(...statusBadges(person).map(badgeElement));
  for (const name of FIELD_NAMES) {
    FIELDS[name].value = person[name] ?? "";
    FIELDS[name].readOnly = !isAdministrator();
  }
  find("[data-view=person]").toggleAttribute("data-protected", isProtected());
  // These end the account's sessions part way through, which on one's own account would end this page's too.
  find("[aria-labelledby=guides-heading]").hidden = userId === actor.userId;
  find("#protected-note").hidden = !isProtected();
  find("#disable").hidden = disabled;
  find("#enable").hidden = !disabled;
  find("#create-link").hidden = !takesLink(person);
  find("#events-about").setAttribute("href", addressOf({ view: "events", userId }));
  find("#events-by").setAttribute("href", addressOf({ view: "events", actorId: userId }));
}

function showLists() {
  const label = t("account.remove");
  const groups = person.groups.map((group) =>
    row({
      title: group,
      place: { view: "people", group },
      action: isAdministrator() ? { label, run: () => leaveGroup(group) } : null,
    }),
  );
  const passkeys = person.passkeys.map((passkey) =>
    row({ ...describePasskey(passkey), action: isProtected() ? null : { label, run: () => removePasskey(passkey) } }),
  );
  find("#memberships").replaceChildren(...groups);
  find("#passkeys").replaceChildren(...passkeys);
  find("#sessions").replaceChildren(...person.sessions.map((session) => row(describeSession(session))));
  // An app may still have a session that came from one that has expired here.
  find("#log-out").hidden = person.sessions.length === 0 && person.apps.every(({ logout }) => logout === "sent");
}

/**
 * Runs a change to the person on show, and then shows the account as it is, even if the change stopped half way.
 * @param {(userId: string) => Promise<any>} change @param {string} news
 */
async function apply(change, news) {
  const { userId } = person;
  find("#person-link").hidden = true;
  const answer = await change(userId).catch(async (error) => {
    await load(userId).catch(() => {});
    throw error;
  });
  await load(userId);
  say(news);
  if (answer?.link && person.userId === userId) showLink(answer.link);
}

/**
 * As `apply`, for a change that signs the person out everywhere.
 * @param {(userId: string) => Promise<any>} change @param {string} news
 */
async function signOut(change, news) {
  const { userId } = person;
  await apply(change, "");
  if (person.userId === userId) sayOnceClosed(person.apps, news);
}

/** @param {Record<string, unknown>} changes @param {string} news */
function update(changes, news) {
  return apply((userId) => client.call("adminUpdateUser", { userId, ...changes }), news);
}

async function saveProfile() {
  const changed = FIELD_NAMES.filter((name) => FIELDS[name].value.trim() !== (person[name] ?? ""));
  const changes = Object.fromEntries(changed.map((name) => [name, FIELDS[name].value.trim()]));
  // Not through `apply`, which on a refusal would wipe what was typed.
  if (changed.length > 0) await client.call("adminUpdateUser", { userId: person.userId, ...changes });
  await load(person.userId);
  say(t("account.profileSaved"));
}

/**
 * The operation takes the whole list, so it is read afresh: another administrator may have changed it meanwhile.
 * @param {(groups: string[]) => string[]} change @param {string} news @param {Record<string, unknown>} [more]
 */
async function changeGroups(change, news, more = {}) {
  const { groups } = await client.call("adminReadUser", { userId: person.userId });
  await update({ groups: [...new Set(change(groups))], ...more }, news);
  if (find("#person-link").hidden) find("#memberships-heading").focus({ preventScroll: true });
}

async function joinGroup() {
  const group = field("#new-group").value.trim();
  if (!group || !(await agreesToNewGroups([group]))) return;
  const news = t("admin.person.addedToGroup", { group });
  if ([actor.adminGroup, actor.helpdeskGroup].includes(group)) await promote(group, news);
  else await changeGroups((groups) => [...groups, group], news);
  field("#new-group").value = "";
}

/**
 * Adds the person to a group that gives a role, and asks first if that is a promotion.
 * @param {string} group @param {string} news
 */
async function promote(group, news) {
  const seen = await client.call("adminReadUser", { userId: person.userId });
  const isPromotion = seen.role !== "admin" && !seen.groups.includes(group);
  const terms = isPromotion ? await askToPromote(seen, group) : {};
  if (!terms) return;
  try {
    await changeGroups((groups) => [...groups, group], news, terms);
  } catch (error) {
    if (!hasCode(error, "clean_start_required")) throw error;
    // The helpdesk opened the account while the question was open, so it is asked again with that warning.
    await promote(group, news);
  }
}

/**
 * Who else may hold a way into the account, and would be promoted with it.
 * @param {import("./admin-session.js").Person} account
 */
function promotionWarnings({ openedByHelpdeskAt }) {
  return [
    ...(openedByHelpdeskAt ? [t("admin.promote.warning", { when: dateAndTime(openedByHelpdeskAt) })] : []),
    ...(actor.hasOtherOrigins ? [t("admin.promote.anyPasskey")] : []),
  ];
}

/**
 * Gives the terms that were chosen, for `adminUpdateUser`, or null if the administrator cancelled.
 * @param {import("./admin-session.js").Person} account @param {string} group
 */
async function askToPromote(account, group) {
  const warnings = promotionWarnings(account);
  const question = t("admin.promote.question", { name: titleOf(account), group });
  const detail = warnings.join(" ") || t("admin.promote.detail");
  const [label, facts] = [t("admin.promote.cleanStart"), t("admin.promote.cleanStartHint")];
  const cleanStart = { id: "cleanStart", label, facts, isTicked: warnings.length > 0 };
  const choices = await ask({ question, detail, action: t("admin.person.addToGroup") }, [cleanStart]);
  if (!choices) return null;
  if (choices.has("cleanStart")) return { cleanStart: true };
  // Only a risk that was shown can be accepted.
  return { keepPasskeys: warnings.length > 0 };
}

/** @param {string} group */
function leaveGroup(group) {
  const news = t("admin.person.removedFromGroup", { group });
  return changeGroups((groups) => groups.filter((each) => each !== group), news);
}

/** @param {import("./latchkey.js").Passkey} passkey */
async function removePasskey(passkey) {
  if (!(await agrees("admin.removePasskey", describePasskey(passkey).title))) return;
  await apply((userId) => client.call("adminDeletePasskey", { userId, id: passkey.id }), t("account.removed"));
  find("#passkeys-heading").focus({ preventScroll: true });
}

async function deletePerson() {
  if (!(await agrees("admin.delete", titleOf(person)))) return;
  await client.call("adminDeleteUser", { userId: person.userId });
  go(addressOf({ view: "people" }));
  sayOnceClosed(person.apps, t("admin.delete.done"));
}

for (const [selector, guide] of Object.entries({ lost: lostDevice, breach: brokenInto, leaving })) {
  onAction(find(`#guide-${selector}`), async () => {
    const plan = await guide(person);
    if (plan) await signOut(plan.run, plan.news);
  });
}
onAction(find("#export-apps"), () => exportList("access", "adminListAccess", { userId: person.userId }));
onAction(find("#profile"), saveProfile);
onAction(find("#join-group"), joinGroup);
onAction(find("#create-link"), () =>
  apply(async (userId) => ({ link: await client.call("adminCreateLink", { userId }) }), ""),
);
onAction(find("#log-out"), () =>
  signOut((userId) => client.call("adminLogout", { userId }), t("admin.person.loggedOut")),
);
onAction(find("#disable"), async () => {
  if (!(await agrees("admin.disable", titleOf(person)))) return;
  await signOut((userId) => client.call("adminUpdateUser", { userId, disabled: true }), t("admin.disable.done"));
});
onAction(find("#enable"), () => update({ disabled: false }, t("admin.person.enabled")));
onAction(find("#delete"), deletePerson);
