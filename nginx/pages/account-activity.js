// The account page's list of the person's own recent sign-ins and changes, in the words of the audit trail.
import catalogue from "./catalogue-admin.js";
import { clientName, lines, when } from "./describe.js";
import { addMessages, t } from "./messages.js";
import { find, latchkey, stamp } from "./page.js";

/**
 * @typedef {{at: string, action: string, newBrowser: boolean, byOwner: boolean, address?: string | null,
 *   userAgent?: string | null}} Activity
 */

addMessages(catalogue);

export async function showActivity() {
  /** @type {{events: Activity[]}} */
  const { events } = await latchkey.call("listActivity");
  find("#activity").replaceChildren(...events.map(activityRow));
  find("#activity-section").hidden = events.length === 0;
}

/** @param {Activity} activity */
function activityRow({ at, action, newBrowser, byOwner, address, userAgent }) {
  const source = byOwner
    ? [userAgent ? clientName(userAgent) : null, address ? t("describe.from", { address }) : null]
    : [t("account.byAdministrator")];
  const row = stamp("#activity-row", { title: t(`admin.action.${action}`), facts: lines([when(at), ...source]) });
  find(".badge", row).hidden = !newBrowser;
  return row;
}
