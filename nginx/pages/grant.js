// The one-time secret of an invitation, a link or a recovery code.
import { addressAtAdminOrigin, isOutsideAdminOrigin } from "./admin-origin.js";
import { LatchkeyError } from "./latchkey.js";
import { complain, hasCode, latchkey, show } from "./page.js";

/** @typedef {"invitation" | "link" | "recovery"} Kind */
/** @typedef {{kind: Kind, username: string, displayName: string}} Grant */

/**
 * Moves the secret from the address bar to this history entry, where a reload still finds it.
 * @returns {string}
 */
export function takeGrant() {
  const grant = new URLSearchParams(location.hash.slice(1)).get("grant") ?? history.state?.grant ?? "";
  history.replaceState({ grant }, "", location.pathname);
  return grant;
}

export function dropGrant() {
  history.replaceState(null, "");
}

/**
 * Whose grant this is. Asking spends nothing. One for an account that administers is taken on to the first origin.
 * @param {string} grant @param {Kind} kind @returns {Promise<Grant>}
 */
export async function readGrant(grant, kind) {
  const details = grant ? await latchkey.call("readGrant", { grant }).catch((error) => forward(grant, error)) : null;
  if (details?.kind !== kind) throw new LatchkeyError("invalid_grant", `This is not a valid ${kind}.`);
  return details;
}

/** @param {string} grant @param {unknown} error */
function forward(grant, error) {
  if (hasCode(error, "admin_origin_required") && isOutsideAdminOrigin) location.replace(addressAtAdminOrigin(grant));
  throw error;
}

/**
 * A dead link gets a view of its own, since trying again cannot help.
 * @param {unknown} error
 */
export function onLinkFailure(error) {
  if (hasCode(error, "invalid_grant")) show("invalid");
  else complain(error);
}
