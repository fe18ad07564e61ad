// Anything done on the account page may find that the session has ended.
import { isOutsideAdminOrigin, offerAdminOrigin } from "./admin-origin.js";
import { Latchkey, LatchkeyError } from "./latchkey.js";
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
 * Runs an action that makes a new way into the account. For someone who administers the site the cookie is not enough
 * for that, because gated apps receive it too. The action then runs in a short session of its own.
 * @template T @param {(client: Latchkey) => Promise<T>} action
 * @param {{keepsSession?: boolean}} options For a link, which ends with the session that made it.
 */
export async function addingAccess(action, { keepsSession = false } = {}) {
  try {
    return await action(latchkey);
  } catch (error) {
    if (hasCode(error, "admin_origin_required") && isOutsideAdminOrigin) {
      offerAdminOrigin();
      scrollTo(0, 0);
      throw error;
    }
    // On the admin origin, the cookie's session may be older than the setting.
    if (!hasCode(error, "token_required", "admin_origin_required")) throw error;
  }
  const { userId, username } = await latchkey.call("readUser");
  const client = new Latchkey({ rpId: document.documentElement.dataset.rpId, session: "token" });
  say(t("common.confirmFirst"));
  const signedIn = await client.signIn(username);
  let isKept = false;
  try {
    if (signedIn.userId !== userId) throw new LatchkeyError("wrong_account", "That is another account's passkey.");
    const result = await action(client);
    isKept = keepsSession;
    return result;
  } finally {
    // The action's result matters more than a session that nobody has the token of.
    if (!isKept) await client.signOut().catch(() => {});
  }
}
