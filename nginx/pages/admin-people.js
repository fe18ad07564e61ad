// The table of people, with its search and filters.
import { offerApps } from "./admin-apps.js";
import { suggestGroups } from "./admin-groups.js";
import { placeOf, titleOfInvitation } from "./admin-invitations.js";
import { showNextSteps } from "./admin-next-steps.js";
import { makeSelectable, showSelection } from "./admin-selection.js";
import { onAction } from "./admin-session.js";
import { addressOf, badgeElement, go, groupBadges, pagedList, titleOf } from "./admin-view.js";
import { when } from "./describe.js";
import { locale, t } from "./messages.js";
import { field, find, stamp } from "./page.js";

/** @typedef {import("./admin-session.js").Person} Person */
/** @typedef {import("./admin-invitations.js").Invitation} Invitation */

const FILTERS = { query: field("#query"), group: field("#in-group"), state: field("#state"), app: field("#of-site") };
const loadPeople = pagedList("#people", "adminListUsers", "users", personRow);

/** @param {URLSearchParams} address */
export async function showPeople(address) {
  suggestGroups();
  const sites = await offerApps(FILTERS.app, (app) => app.site?.length > 0);
  find("#of-site-field").hidden = sites.length === 0;
  for (const [name, input] of Object.entries(FILTERS)) input.value = address.get(name) ?? "";
  const filters = chosenFilters();
  const isFiltered = Object.values(filters).some(Boolean);
  const loading = filters.state === "invited" ? loadInvited(filters) : loadPeople(filters);
  await Promise.all([loading, showNextSteps(!isFiltered)]);
  showSelection();
}

function chosenFilters() {
  return Object.fromEntries(Object.entries(FILTERS).map(([name, input]) => [name, input.value.trim() || undefined]));
}

/**
 * Someone who is invited has no account yet, so these come from the list of invitations.
 * @param {Record<string, string | undefined>} filters
 */
function loadInvited({ query = "", group, app }) {
  /** @param {Invitation} invitation */
  function toRow(invitation) {
    const { username, displayName, email, groups } = invitation;
    const names = [username, displayName, email].join(" ").toLowerCase();
    const isMatch = query.toLowerCase().split(/\s+/).every((word) => names.includes(word));
    if (!isMatch || app || (group && !groups.includes(group))) return [];
    const badges = [{ label: t("admin.state.invited") }];
    const item = tableRow(titleOfInvitation(invitation), placeOf(invitation), invitation, badges);
    find("label", item).remove();
    return item;
  }
  return loadPeople({}, { operation: "adminListInvitations", member: "invitations", toRow });
}

/**
 * What stands out about an account.
 * @param {Person} person @returns {import("./admin-view.js").Badge[]}
 */
export function statusBadges({ role, disabled, externalId, passkeyCount }) {
  /** @type {import("./admin-view.js").Badge[]} */
  const badges = [];
  if (role) badges.push({ label: t(`admin.role.${role}`) });
  if (externalId) badges.push({ label: t("admin.person.managed") });
  if (disabled) badges.push({ label: t("admin.person.disabled"), kind: "warning" });
  if (passkeyCount === 0) badges.push({ label: t("admin.person.noPasskey"), kind: "warning" });
  return badges;
}

/** @param {{lastSeenAt: string | null}} person */
export function lastSeen({ lastSeenAt }) {
  return lastSeenAt ? t("admin.person.lastSeen", { when: when(lastSeenAt) }) : t("admin.person.neverSeen");
}

/** @param {Person} person */
function personRow(person) {
  const item = tableRow(titleOf(person), { view: "person", id: person.userId }, person, statusBadges(person));
  find(".passkeys", item).textContent = person.passkeyCount.toLocaleString(locale);
  find(".seen", item).textContent = person.lastSeenAt ? when(person.lastSeenAt) : t("admin.person.neverSeen");
  makeSelectable(item, person);
  return item;
}

/**
 * @param {string} title @param {import("./admin-view.js").Place} place @param {Person | Invitation} someone
 * @param {import("./admin-view.js").Badge[]} badges
 */
function tableRow(title, place, { displayName, email, groups }, badges) {
  const name = displayName === title ? "" : displayName ?? "";
  const item = stamp("#person-row", { title, name, email: email ?? "" });
  find(".title", item).setAttribute("href", addressOf(place));
  find(".heading", item).append(...badges.map(badgeElement));
  find(".badges", item).append(...groupBadges(groups).map(badgeElement));
  return item;
}

onAction(find("#search"), () => go(addressOf({ view: "people", ...chosenFilters() })));
