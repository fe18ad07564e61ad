// The apps that one person has signed in to, and whether each has closed their sessions.
import { client } from "./admin-session.js";
import { dateAndTime, row } from "./admin-view.js";
import { lines } from "./describe.js";
import { t } from "./messages.js";
import { find, say } from "./page.js";

/**
 * @typedef {{clientId: string, name: string, lastSignInAt: string,
 *   logout: "pending" | "sent" | "failed" | "unsupported" | null}} AppUse
 */

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 15000;

let timer = 0;
/** What to say once every app has closed the sessions. */
let heldNews = "";

/**
 * Shows the apps, and keeps the list true for as long as one is being told.
 * @param {string} userId @param {AppUse[]} apps
 */
export function showAppUses(userId, apps) {
  heldNews = "";
  follow(userId, apps, FIRST_PAUSE_MS);
}

/**
 * Gives the news of a change that signed the person out, but not before it is true of every app.
 * @param {AppUse[]} apps @param {string} news
 */
export function sayOnceClosed(apps, news) {
  const open = apps.filter(({ logout }) => logout !== "sent").map(({ name }) => name);
  heldNews = open.length > 0 ? news : "";
  say(open.length > 0 ? t("admin.person.appsStillOpen", { apps: open.join(", ") }) : news);
}

/** @param {string} userId @param {AppUse[]} apps @param {number} pause */
function follow(userId, apps, pause) {
  clearTimeout(timer);
  timer = 0;
  find("#app-uses").replaceChildren(...apps.map(appRow));
  find("#app-uses-section").hidden = apps.length === 0;
  if (heldNews) sayOnceClosed(apps, heldNews);
  if (!apps.some(({ logout }) => logout === "pending")) return;
  const mine = setTimeout(async () => {
    const answer = await client.call("adminReadUser", { userId }).catch(() => ({ apps }));
    const isStillShown = timer === mine && new URLSearchParams(location.search).get("id") === userId;
    if (isStillShown) follow(userId, answer.apps, Math.min(pause * 1.5, LONGEST_PAUSE_MS));
  }, pause);
  timer = mine;
}

/** @param {AppUse} app */
function appRow({ name, lastSignInAt, logout }) {
  const needsHand = logout === "failed" || logout === "unsupported";
  return row({
    title: name,
    badges: logout ? [{ label: t(`admin.logout.${logout}`), kind: needsHand ? "warning" : undefined }] : [],
    facts: lines(
      [t("admin.person.lastUsed", { when: dateAndTime(lastSignInAt) })],
      [needsHand ? t("admin.logout.closeByHand") : null],
    ),
  });
}
