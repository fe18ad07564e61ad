// Unlocks the administration page, and shows the view that the address names.
import { showApp } from "./admin-app.js";
import { showApps } from "./admin-apps.js";
import { showEvents } from "./admin-events.js";
import { showGroups } from "./admin-groups.js";
import { showInvitations } from "./admin-invitations.js";
import { addressAtAdminOrigin, isOutsideAdminOrigin } from "./admin-origin.js";
import { showPeople } from "./admin-people.js";
import { showPerson } from "./admin-person.js";
import { actor, client, onFailure, readActor } from "./admin-session.js";
import { go } from "./admin-view.js";
import { t } from "./messages.js";
import { complain, fill, find, hasCode, onUse, say, show } from "./page.js";

/**
 * Each fills its view from the address's query.
 * @type {Map<string, (query: URLSearchParams) => Promise<unknown>>}
 */
const VIEWS = new Map([
  ["people", showPeople],
  ["person", showPerson],
  ["invitations", showInvitations],
  ["groups", showGroups],
  ["apps", showApps],
  ["app", showApp],
  ["events", showEvents],
]);

/** The views that have no tab of their own. */
const TABS = new Map([["person", "people"], ["app", "apps"]]);

let isUnlocked = false;

async function showView() {
  const address = location.search;
  const query = new URLSearchParams(address);
  const name = VIEWS.has(query.get("view") ?? "") ? String(query.get("view")) : "people";
  await VIEWS.get(name)?.(query);
  // The person may have moved on while this view was loading.
  if (location.search !== address) return;
  // The links of a whole file stay, since they would be hard to make again.
  const panels = document.querySelectorAll(".reveal:not(#file-links), #file-preview");
  for (const panel of panels) panel.setAttribute("hidden", "");
  const tab = `?view=${TABS.get(name) ?? name}`;
  for (const link of document.querySelectorAll("nav a")) {
    if (link.getAttribute("href") === tab) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  show(name);
}

/** @param {unknown} error */
function onViewFailure(error) {
  onFailure(error);
  // An old link may name a person or an app that has since been deleted.
  if (!hasCode(error, "unknown_account", "unknown_app")) return;
  history.replaceState(null, "", location.pathname);
  showView().catch(onFailure);
}

/** @param {boolean} unlocked */
function setUnlocked(unlocked) {
  isUnlocked = unlocked;
  find("nav").hidden = !unlocked;
  find("#unlocked").hidden = !unlocked;
}

async function unlock() {
  await readActor();
  document.documentElement.dataset.role = actor.role;
  fill({ actor: actor.name, "actor-role": t(`admin.role.${actor.role}`) });
  setUnlocked(true);
  await showView().catch(onViewFailure);
}

/** @param {unknown} error */
function onUnlockFailure(error) {
  complain(hasCode(error, "forbidden") ? t("admin.notAllowed") : error);
}

/** @param {unknown} error Why the browser's session does not open the page. */
function showLocked(error) {
  show("locked");
  if (!hasCode(error, "not_signed_in", "admin_origin_required")) onUnlockFailure(error);
}

onUse(find("#unlock"), () => client.signIn().then(unlock), onUnlockFailure);
onUse(find("#lock"), async () => {
  await client.signOut();
  setUnlocked(false);
  // Reloading also clears the people's details out of the page.
  location.reload();
});

document.addEventListener("click", (event) => {
  const address = event.target instanceof Element && event.target.closest("a[href^='?']")?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  say();
  go(address);
});
addEventListener("popstate", () => isUnlocked && showView().catch(onViewFailure));
addEventListener("session-ended", () => {
  setUnlocked(false);
  show("locked");
  complain(t("admin.sessionEnded"));
});
if (isOutsideAdminOrigin) {
  find("[data-view=elsewhere] a").setAttribute("href", addressAtAdminOrigin());
  show("elsewhere");
} else {
  unlock().catch(showLocked);
}
