// Anything done on the account page may find that the session has ended.
import { isOutsideAdminOrigin, offerAdminOrigin } from "./admin-origin.js";
import { LatchkeyError } from "./latchkey.js";
import { t } from "./messages.js";
import { complain, hasCode, latchkey, onUse, say } from "./page.js";

/** @param {unknown} error */
export function onAccountFailure(error) {
  if (hasCode(error, "not_signed_in")) location.replace(`./#return=${encodeURIComponent(location.href)}`);
  else complain(error);
}

/** @param {HTMLElement} control @param {() => unknown} action */
export function onAction(control, action) {
  onUse(control, action, onAccountFailure);
}

/**
 * Runs an action that makes a new way into the account. Someone who administers the site needs a session for that which
 * began on the first origin. On that origin they sign in again, and on any other they are shown the way there.
 * @template T @param {() => Promise<T>} action
 */
export async function addingAccess(action) {
  try {
    return await action();
  } catch (error) {
    if (!hasCode(error, "admin_origin_required")) throw error;
    if (isOutsideAdminOrigin) {
      offerAdminOrigin();
      scrollTo(0, 0);
      throw error;
    }
  }
  const { userId, username } = await latchkey.call("readUser");
  say(t("common.confirmFirst"));
  if ((await latchkey.signIn(username)).userId === userId) return action();
  location.reload();
  throw new LatchkeyError("wrong_account", "That is another account's passkey.");
}
