// Who is administering. The page uses the session cookie, so it stays open through a reload.
import catalogue from "./catalogue-admin.js";
import { addMessages, t } from "./messages.js";
import { complain, hasCode, latchkey, onUse } from "./page.js";

/**
 * @typedef {{role: string, userId: string, name: string, adminGroup: string | null,
 *   helpdeskGroup: string | null, hasOtherOrigins: boolean}} Actor
 */
/**
 * @typedef {{userId: string, externalId: string | null, username: string | null, displayName: string,
 *   app: string | null,
 *   givenName: string | null, familyName: string | null,
 *   email: string | null, emailVerified: boolean, disabled: boolean, groups: string[], role: string | null,
 *   passkeyCount: number, createdAt: string | null, lastSeenAt: string | null,
 *   openedByHelpdeskAt: string | null}} Person
 */
/**
 * @typedef {Person & {passkeys: import("./latchkey.js").Passkey[], sessions: import("./describe.js").Session[],
 *   apps: import("./admin-person-apps.js").AppUse[], recoveryCodesLeft: number}} PersonDetails
 */

addMessages(catalogue);

export const client = latchkey;

/**
 * Who is administering.
 * @type {Actor}
 */
export let actor;

/** Fails unless the browser's session may administer. */
export async function readActor() {
  actor = await client.call("adminReadRole");
}

export function isAdministrator() {
  return actor.role === "admin";
}

/** @param {unknown} error */
export function onFailure(error) {
  if (hasCode(error, "not_signed_in", "admin_origin_required")) dispatchEvent(new Event("session-ended"));
  else complain(error);
}

/**
 * Where only the server's own sentence says which of many values is wrong, a failure shows it.
 * @template Answer @param {Promise<Answer>} call @returns {Promise<Answer>}
 */
export function showingReason(call) {
  return call.catch((error) => {
    throw hasCode(error, "invalid_argument") ? t("admin.notAccepted", { reason: error.message }) : error;
  });
}

/** @param {HTMLElement} control @param {() => unknown} action */
export function onAction(control, action) {
  onUse(control, action, onFailure);
}
