// The account page's profile, and which parts of the page apply to this kind of account.
import { onAction } from "./account-actions.js";
import { offerAdminOrigin } from "./admin-origin.js";
import { t } from "./messages.js";
import { field, fill, find, latchkey, nameOf, say } from "./page.js";

const page = document.documentElement;
const isStaff = page.dataset.accounts === "staff";
const displayName = field("#display-name");
const credo = field("#credo");
// An operator's copy of the page may lack these two.
const username = /** @type {HTMLInputElement | null} */ (document.querySelector("#username"));
const email = /** @type {HTMLInputElement | null} */ (document.querySelector("#email"));

/** @param {import("./latchkey.js").User} user */
export function showProfile(user) {
  fill({ name: nameOf(user) });
  displayName.value = user.displayName;
  credo.value = user.credo;
  page.toggleAttribute("data-managed", Boolean(user.externalId));
  if (!username || !email) return;
  username.value = user.username;
  username.readOnly = isStaff || user.username !== "";
  fill({ "username-hint": t(username.readOnly ? "account.fixedHint" : "account.usernameHint") });
  email.value = user.email;
  find("#email-field").hidden = !user.email;
}

/** Shows the way to the administration page to those who may use it. The page works without it, so this never fails. */
export async function offerAdministration() {
  const link = document.querySelector("#administration");
  const groups = page.dataset.administeringGroups?.split(",").filter(Boolean) ?? [];
  if (!link || groups.length === 0) return;
  // Asking `verify` about each group would put a refusal in everyone else's events.
  const answer = await fetch("./?operation=verify").catch(() => null);
  const own = answer?.headers.get("Latchkey-Groups")?.split(",").map(decodeURIComponent) ?? [];
  const administers = groups.some((group) => own.includes(group));
  link.toggleAttribute("hidden", !administers);
  if (!administers) return;
  offerAdminOrigin();
  find("#create-codes").closest("section")?.toggleAttribute("hidden", true);
  find("#lockout-warning").textContent = t("account.lockoutWarningNoCodes");
}

onAction(find("#profile"), async () => {
  const user = await latchkey.call("updateUser", {
    username: (username && !username.readOnly && username.value.trim()) || undefined,
    displayName: displayName.value.trim(),
    credo: isStaff ? undefined : credo.value.trim(),
  });
  showProfile(user);
  await latchkey.updateDevice(user);
  say(t("account.profileSaved"));
});
