// The list of apps.
import { client } from "./admin-session.js";
import { groupBadges, pagedList, row } from "./admin-view.js";
import { t } from "./messages.js";

/**
 * @typedef {{clientId: string, name: string, public: boolean, groups: string[], gate: string | null,
 *   redirectUris: string[], site: string[]}} App
 */

/** No registry is larger. */
const MOST_APPS = 500;

const loadApps = pagedList("#apps", "adminListApps", "apps", appRow);

export function showApps() {
  return loadApps();
}

/**
 * Lists apps in a menu, after its first option.
 * @param {HTMLElement} menu @param {(app: App) => boolean} [isOffered]
 */
export async function offerApps(menu, isOffered = () => true) {
  /** @type {{apps: App[]}} */
  const { apps } = await client.call("adminListApps", { limit: MOST_APPS });
  const offered = apps.filter(isOffered);
  menu.replaceChildren(menu.children[0], ...offered.map(({ name, clientId }) => new Option(name, clientId)));
  return offered;
}

/** @param {App} app */
export function kindsOf({ gate, redirectUris, site }) {
  const kinds = { gated: Boolean(gate), openid: redirectUris.length > 0, site: site?.length > 0 };
  return Object.entries(kinds).flatMap(([kind, isSo]) => (isSo ? kind : []));
}

/** @param {App} app @returns {import("./admin-view.js").Badge[]} */
export function appBadges(app) {
  const labels = [...kindsOf(app), ...(app.public ? ["public"] : [])].map((kind) => t(`admin.apps.${kind}`));
  return [...labels.map((label) => ({ label })), ...groupBadges(app.groups)];
}

/** @param {App} app */
function appRow(app) {
  return row({
    title: app.name,
    place: { view: "app", id: app.clientId },
    badges: appBadges(app),
    facts: [app.gate, ...app.redirectUris, ...(app.site ?? [])].filter(Boolean).join("\n"),
  });
}
