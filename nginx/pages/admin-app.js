// One app: what to paste, its settings, its people and its failures.
import { changedSettings, fillSettings } from "./admin-app-form.js";
import { appBadges, kindsOf } from "./admin-apps.js";
import { agrees } from "./admin-dialog.js";
import { eventRow } from "./admin-events.js";
import { exportList } from "./admin-export.js";
import { agreesToNewGroups, suggestGroups } from "./admin-groups.js";
import { lastSeen } from "./admin-people.js";
import { client, onAction, onFailure, showingReason } from "./admin-session.js";
import { addressOf, badgeElement, dateAndTime, go, groupBadges, pagedList, row, titleOf } from "./admin-view.js";
import { copy } from "./clipboard.js";
import { lines } from "./describe.js";
import { t } from "./messages.js";
import { fill, find, say, stamp } from "./page.js";

/**
 * @typedef {import("./admin-apps.js").App & {issuer: string | null, discovery: string | null,
 *   forwardAuth: string | null, admitsStrangers: boolean, clientSecret?: string | null,
 *   failures?: Failure[]}} AppDetails
 */
/** @typedef {{at: string, code: string, detail: string, expected: string | null, received: string | null}} Failure */

const FIRST_PEOPLE = 10;
const RECENT_REFUSALS = 20;
const MOST_FAILURES = 5;

const loadPeople = pagedList("#app-people", "adminListAccess", "access", personRow, FIRST_PEOPLE);
/**
 * The app on show, unless one is being added.
 * @type {AppDetails | undefined}
 */
let app;

/** @param {URLSearchParams} query */
export async function showApp(query) {
  suggestGroups();
  const clientId = query.get("id");
  const found = clientId ? await client.call("adminReadApp", { clientId }) : undefined;
  // A slow answer about one app must not appear under the address of another.
  if (new URLSearchParams(location.search).get("id") === clientId) display(found);
}

/** @param {AppDetails} [details] */
function display(details) {
  app = details;
  fill({ app: app?.name ?? t("admin.app.add") });
  find("[data-view=app]").toggleAttribute("data-editing", Boolean(app));
  find("#app-settings [type=submit]").textContent = t(app ? "common.save" : "admin.app.register");
  find("#app-badges").replaceChildren(...(app ? appBadges(app) : []).map(badgeElement));
  find("#strangers-note").hidden = !app?.admitsStrangers;
  fillSettings(app);
  if (!app) return;
  find("#secret-note").hidden = !app.clientSecret;
  find("#new-secret").hidden = !app.issuer || app.public;
  find("#app-values").replaceChildren(...valuesToPaste(app).flatMap(valueRow));
  find("#app-events").setAttribute("href", addressOf({ view: "events", app: app.clientId }));
  find("#app-people ul").replaceChildren();
  // Not awaited: nothing may keep a new secret from being shown.
  Promise.all([loadPeople({ clientId: app.clientId }), showFailures(app)]).catch(onFailure);
}

/** @param {AppDetails} details @returns {[string, string | null | undefined | false][]} */
function valuesToPaste(details) {
  const { clientId, clientSecret, issuer, discovery, forwardAuth } = details;
  const isSite = kindsOf(details).includes("site");
  return [
    ["clientId", clientId],
    ["secret", clientSecret],
    ["issuer", issuer],
    ["discovery", discovery],
    ["scopes", issuer && "openid profile email groups"],
    ["nginx", forwardAuth && `sudo latchkey nginx --install --app ${clientId} --upstream http://127.0.0.1:3000`],
    ["snippet", forwardAuth && "include snippets/latchkey-gate-server.conf;"],
    ["forwardAuth", forwardAuth],
    ["module", isSite && new URL("latchkey.js", import.meta.url).href],
    ["key", isSite && `sudo latchkey keys add ${clientId} --role backend --app ${clientId}`],
  ];
}

/** @param {ReturnType<typeof valuesToPaste>[number]} entry */
function valueRow([name, value]) {
  if (!value) return [];
  const item = stamp("#value", { label: t(`admin.paste.${name}`), value });
  onAction(find("button", item), () => copy(value));
  return item;
}

/**
 * Mistakes in its set-up concern no account. The other refusals are among the events.
 * @param {AppDetails} details
 */
async function showFailures(details) {
  const list = find("#app-failures");
  list.replaceChildren(...(details.failures ?? []).map(failureRow));
  const filters = { app: details.clientId, refused: true, order: "newest", limit: RECENT_REFUSALS };
  /** @type {{events: import("./admin-events.js").AuditEvent[]}} */
  const { events } = await client.call("adminListEvents", filters);
  const others = events.filter(({ userId }) => userId || !details.failures?.length).slice(0, MOST_FAILURES);
  if (app === details) list.append(...others.map((event) => eventRow(event, true)));
}

/** @param {Failure} failure */
function failureRow({ at, code, detail, expected, received }) {
  return row({
    title: code,
    reason: detail,
    facts: lines(
      [expected && t("admin.app.expected", { value: expected })],
      [received && t("admin.app.received", { value: received })],
      [dateAndTime(at)],
    ),
  });
}

/** @param {import("./admin-session.js").Person & {through: string[]}} person */
function personRow(person) {
  const title = titleOf(person);
  const facts = lines([person.displayName === title ? null : person.displayName, lastSeen(person)]);
  return row({ title, place: { view: "person", id: person.userId }, badges: groupBadges(person.through), facts });
}

async function save() {
  const [before, changes] = [app, changedSettings()];
  /** @type {string[]} */
  const groups = changes.groups ?? [];
  if (!(await agreesToNewGroups(groups.filter((group) => group !== "*" && !before?.groups.includes(group))))) return;
  const saving = before
    ? client.call("adminUpdateApp", { ...changes, clientId: before.clientId })
    : client.call("adminAddApp", changes);
  showChanged(await showingReason(saving));
  say(t("admin.app.saved"));
}

/** @param {AppDetails} details */
function showChanged(details) {
  history.replaceState(null, "", addressOf({ view: "app", id: details.clientId }));
  display({ failures: app?.failures, ...details });
  find("#paste-heading").focus();
}

onAction(find("#app-settings"), save);
onAction(find("#export-people"), () => exportList("access", "adminListAccess", { clientId: app?.clientId }));
onAction(find("#new-secret"), async () => {
  const { clientId, name = "" } = app ?? {};
  if (await agrees("admin.newSecret", name)) showChanged(await client.call("adminNewAppSecret", { clientId }));
});
onAction(find("#remove-app"), async () => {
  const { clientId, name = "" } = app ?? {};
  if (!(await agrees("admin.removeApp", name))) return;
  await showingReason(client.call("adminRemoveApp", { clientId }));
  go(addressOf({ view: "apps" }));
  say(t("admin.removeApp.done"));
});
