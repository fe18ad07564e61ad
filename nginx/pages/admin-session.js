// The administration page's own session. Its token lives in this page's memory alone, because a gated app on the same
// origin receives the session cookie, and must not be able to administer with it.
import catalogue from "./catalogue-admin.js";
import { Latchkey } from "./latchkey.js";
import { addMessages, t } from "./messages.js";
import { complain, hasCode, onUse, say } from "./page.js";

/**
 * @typedef {{role: string, userId: string, name: string, adminGroup: string | null,
 *   helpdeskGroup: string | null, adminOrigin: string | null}} Actor
 */
/**
 * @typedef {{userId: string, externalId: string | null, username: string | null, displayName: string,
 *   email: string | null, emailVerified: boolean, disabled: boolean, groups: string[], role: string | null,
 *   passkeyCount: number, createdAt: string | null, lastUsedAt: string | null,
 *   openedByHelpdeskAt: string | null, accessAddedAt: string | null}} Person
 */
/**
 * @typedef {Person & {passkeys: import("./latchkey.js").Passkey[], sessions: import("./describe.js").Session[],
 *   recoveryCodesLeft: number}} PersonDetails
 */

addMessages(catalogue);

export const client = new Latchkey({
  rpId: document.documentElement.dataset.rpId,
  session: "token",
  onConfirm: () => say(t("common.confirmFirst")),
});

/**
 * Who is administering.
 * @type {Actor}
 */
export let actor;

/** Asks for a passkey, and ends the new session again if its account may not administer. */
export async function openSession() {
  await client.signIn();
  actor = await client.call("adminReadRole").catch(async (error) => {
    await client.signOut();
    throw error;
  });
}

export function isAdministrator() {
  return actor.role === "admin";
}

/** @param {unknown} error */
export function onFailure(error) {
  if (hasCode(error, "not_signed_in")) dispatchEvent(new Event("session-ended"));
  else complain(error);
}

/** @param {HTMLElement} control @param {() => unknown} action */
export function onAction(control, action) {
  onUse(control, action, onFailure);
}
