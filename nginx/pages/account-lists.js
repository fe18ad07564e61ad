// The account page's passkeys and sessions. They refresh together, since removing a passkey ends its sessions.
import { addingAccess, onAction } from "./account-actions.js";
import { codesLeft, describePasskey, describeSession } from "./describe.js";
import { askForText, askToConfirm } from "./dialog.js";
import { t } from "./messages.js";
import { complain, fill, find, latchkey, say, stamp } from "./page.js";

/** @typedef {import("./latchkey.js").Passkey} Passkey */
/** @typedef {import("./describe.js").Session} Session */

export async function refreshLists() {
  /** @type {[import("./latchkey.js").PasskeyList, {sessions: Session[]}]} */
  const [{ passkeys, recoveryCodesLeft }, { sessions }] = await Promise.all([
    latchkey.call("listPasskeys"),
    latchkey.call("listSessions"),
  ]);
  // A managed account can always get a new passkey through the site that manages it.
  const isLast = passkeys.length === 1 && !document.documentElement.hasAttribute("data-managed");
  find("#passkeys").replaceChildren(...passkeys.map((passkey) => passkeyRow(passkey, isLast)));
  find("#sessions").replaceChildren(...sessions.sort((a, b) => Number(b.current) - Number(a.current)).map(sessionRow));
  find("#revoke-others").hidden = sessions.length < 2;
  find("#lockout-warning").hidden = passkeys.length > 1 || passkeys[0]?.backedUp || recoveryCodesLeft > 0;
  fill({ "codes-left": codesLeft(recoveryCodesLeft) });
  refreshActivity().catch(console.warn);
}

/** The rest of the page waits neither for this list nor for its script. An operator's copy of the page may lack it. */
async function refreshActivity() {
  if (!document.querySelector("#activity-section")) return;
  const { showActivity } = await import("./account-activity.js");
  await showActivity();
}

/** The pressed button is gone with its row, so focus moves to the list's heading. */
async function finish(/** @type {string} */ heading, /** @type {string} */ news) {
  await refreshLists();
  find(heading).focus({ preventScroll: true });
  say(news);
}

/** @param {Passkey} passkey @param {boolean} isLast */
function passkeyRow(passkey, isLast) {
  const row = stamp("#passkey", describePasskey(passkey));
  find(".badge", row).hidden = !passkey.current;
  onAction(find(".rename", row), () => rename(passkey));
  onAction(find(".remove", row), () =>
    isLast ? complain(t("error.last_passkey")) : remove(passkey),
  );
  return row;
}

/** @param {Passkey} passkey */
async function rename({ id, name: current }) {
  const name = await askForText(
    { question: t("account.renameQuestion"), detail: t("account.renameDetail"), action: t("common.save") },
    current,
  );
  if (name === null) return;
  await latchkey.call("renamePasskey", { id, name });
  await finish("#passkeys-heading", t("account.renamed"));
}

/** @param {Passkey} passkey */
async function remove({ id, name }) {
  const agreed = await askToConfirm({
    question: t("account.removeQuestion", { name }),
    detail: t("account.removeDetail"),
    action: t("account.removeAction"),
  });
  if (!agreed) return;
  await latchkey.deletePasskey(id);
  await finish("#passkeys-heading", t("account.removed"));
}

/** @param {Session} session */
function sessionRow(session) {
  const row = stamp("#session", describeSession(session));
  find(".badge", row).hidden = !session.current;
  find(".revoke", row).hidden = session.current;
  onAction(find(".revoke", row), () => revoke(session.id, t("account.revoked")));
  return row;
}

/** @param {string} id @param {string} news */
async function revoke(id, news) {
  await latchkey.call("revokeSession", { id });
  await finish("#sessions-heading", news);
}

onAction(find("#add-passkey"), async () => {
  await addingAccess(() => latchkey.addPasskey());
  await finish("#passkeys-heading", t("account.passkeyAdded"));
});
onAction(find("#revoke-others"), () => revoke("others", t("account.othersRevoked")));
