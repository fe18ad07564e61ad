// The apps that people sign in to. Only the command line changes them.
import { pagedList, row } from "./admin-view.js";
import { t } from "./messages.js";

/**
 * @typedef {{clientId: string, name: string, public: boolean, groups: string[], gate: string | null,
 *   redirectUris: string[]}} App
 */

const loadApps = pagedList("#apps", "adminListApps", "apps", appRow);

export function showApps() {
  return loadApps();
}

/** @param {App} app */
function appRow({ clientId, name, public: isPublic, groups, gate, redirectUris }) {
  /** @type {import("./admin-view.js").Badge[]} */
  const badges = groups.map((group) => ({ label: group === "*" ? t("admin.apps.everyone") : group, kind: "group" }));
  if (isPublic) badges.unshift({ label: t("admin.apps.public") });
  if (gate) badges.unshift({ label: t("admin.apps.gated") });
  const facts = [t("admin.person.id", { id: clientId }), gate, ...redirectUris];
  return row({ title: name, badges, facts: facts.filter(Boolean).join("\n") });
}
