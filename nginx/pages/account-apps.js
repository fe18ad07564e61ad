// The account page's list of the apps that the person may sign in to.
import { find, latchkey, stamp } from "./page.js";

/** @typedef {{name: string, url: string | null}} App */

export async function showApps() {
  // An operator's copy of the page may lack this section.
  const section = document.querySelector("#apps-section");
  if (!section) return;
  /** @type {{apps: App[]}} */
  const { apps } = await latchkey.call("listApps", { limit: 500 });
  find("#apps").replaceChildren(...apps.map(appRow));
  section.toggleAttribute("hidden", apps.length === 0);
}

/** @param {App} app */
function appRow({ name, url }) {
  const row = stamp("#app", { name, address: url ? new URL(url).host : "" });
  if (url) find("a", row).setAttribute("href", url);
  return row;
}
