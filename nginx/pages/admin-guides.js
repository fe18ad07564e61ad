// The guided actions. Each asks one question, and gives a plan whose steps are in a safe order and can be run again.
import { ask } from "./admin-dialog.js";
import { client, isAdministrator } from "./admin-session.js";
import { titleOf } from "./admin-view.js";
import { describePasskey } from "./describe.js";
import { LatchkeyError } from "./latchkey.js";
import { t } from "./messages.js";

/** @typedef {import("./admin-session.js").PersonDetails} Person */
/** @typedef {{run: (userId: string) => Promise<{link?: unknown} | void>, news: string}} Plan */

/** How often to clear an account in which an intruder keeps adding passkeys, before giving up. */
const MOST_ROUNDS = 5;

/** @param {string} guide @param {Person} person @param {import("./admin-dialog.js").Choice[]} choices */
function askAbout(guide, person, choices) {
  const values = { name: titleOf(person) };
  const [question, detail, action] = ["question", "detail", "action"].map((part) => t(`${guide}.${part}`, values));
  return ask({ question, detail, action }, choices);
}

/**
 * A site's account gets its passkeys only from that site.
 * @param {Person} person
 */
export function takesLink({ disabled, app }) {
  return !disabled && (!app || app === "default");
}

/** @param {Person} person */
function linkChoice(person) {
  return takesLink(person) ? [{ id: "link", label: t("admin.guides.link"), isTicked: true }] : [];
}

/**
 * Signing out also ends links, so the link is always the last step.
 * @param {string} userId @param {Set<string>} ticked
 */
async function linkIfWanted(userId, ticked) {
  return ticked.has("link") ? { link: await client.call("adminCreateLink", { userId }) } : {};
}

/** @param {Person} person @returns {Promise<Plan | null>} */
export async function lostDevice(person) {
  const passkeys = person.passkeys.map((passkey) => {
    const { title, facts } = describePasskey(passkey);
    const label = t("admin.lost.remove", { name: title });
    return { id: `passkey ${passkey.id}`, label, facts, isTicked: person.passkeys.length === 1 };
  });
  const ticked = await askAbout("admin.lost", person, [...passkeys, ...linkChoice(person)]);
  if (!ticked) return null;
  const lost = person.passkeys.filter(({ id }) => ticked.has(`passkey ${id}`));
  return {
    news: t("admin.lost.done", { count: lost.length }),
    async run(userId) {
      for (const { id } of lost) await client.call("adminDeletePasskey", { userId, id });
      // The device may also hold a session that another passkey started, and recovery codes.
      await client.call("adminLogout", { userId, revokeCodes: true });
      return linkIfWanted(userId, ticked);
    },
  };
}

/** @param {Person} person @returns {Promise<Plan | null>} */
export async function brokenInto(person) {
  const ticked = await askAbout("admin.breach", person, linkChoice(person));
  if (!ticked) return null;
  return {
    news: t("admin.breach.done"),
    async run(userId) {
      // The intruder may act between these requests. Only a sign-out that leaves no passkey shows that they are out.
      for (let round = 0; round < MOST_ROUNDS; round += 1) {
        await client.call("adminLogout", { userId, revokeCodes: true });
        const { passkeys } = /** @type {Person} */ (await client.call("adminReadUser", { userId }));
        if (passkeys.length === 0) return linkIfWanted(userId, ticked);
        for (const { id } of passkeys) await client.call("adminDeletePasskey", { userId, id });
      }
      throw new LatchkeyError("intruder_active", "Passkeys keep being added to the account.");
    },
  };
}

/** @param {Person} person @returns {Promise<Plan | null>} */
export async function leaving(person) {
  const groups = { id: "groups", label: t("admin.leaving.groups"), facts: person.groups.join(", "), isTicked: true };
  const ticked = await askAbout("admin.leaving", person, isAdministrator() && person.groups.length > 0 ? [groups] : []);
  if (!ticked) return null;
  return {
    news: t("admin.leaving.done"),
    async run(userId) {
      await client.call("adminUpdateUser", { userId, disabled: true, ...(ticked.has("groups") ? { groups: [] } : {}) });
      await client.call("adminLogout", { userId, revokeCodes: true });
    },
  };
}
