// What the administration page's views share: addresses, rows, paged lists and links that are shown once.
import { client, onAction } from "./admin-session.js";
import { copy } from "./clipboard.js";
import { locale } from "./messages.js";
import { fill, find, stamp } from "./page.js";
import { showQRCode } from "./qr-code.js";

const PAGE_SIZE = 50;

/** @typedef {{label: string, kind?: "group" | "warning"}} Badge */
/** @typedef {Record<string, string | null | undefined>} Place */

/**
 * The address of a view. The page never reloads between views, since that would lose the session's token.
 * @param {Place} place
 */
export function addressOf(place) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(place)) if (value) query.set(name, value);
  return `?${query}`;
}

/** @param {string} address */
export function go(address) {
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @param {Badge} badge */
export function badgeElement({ label, kind }) {
  const badge = stamp("#badge", {});
  badge.textContent = label;
  if (kind) badge.classList.add(kind);
  return badge;
}

/**
 * One line of a list.
 * @param {{title: string, facts?: string, reason?: string, place?: Place | null, badges?: Badge[],
 *   action?: {label: string, run: () => unknown} | null}} content
 */
export function row({ title, facts = "", reason = "", place, badges = [], action }) {
  const item = stamp("#row", { title, facts, reason, action: action?.label ?? "" });
  if (place) find(".title", item).setAttribute("href", addressOf(place));
  find(".heading", item).append(...badges.map(badgeElement));
  if (action) onAction(find("button", item), action.run);
  else find(".actions", item).remove();
  return item;
}

/**
 * Makes a card show an operation's list a page at a time. Gives the function that loads it from the start.
 * @param {string} selector @param {string} operation @param {string} member @param {(item: any) => HTMLElement} toRow
 */
export function pagedList(selector, operation, member, toRow) {
  const list = find(`${selector} ul`);
  const more = find(`${selector} .more`);
  /** @type {{filters: Record<string, unknown>, after?: string}} */
  let latest = { filters: {} };

  /** @param {typeof latest} request */
  async function load(request) {
    latest = request;
    const answer = await client.call(operation, { ...request.filters, limit: PAGE_SIZE, after: request.after });
    // A slow answer must not replace that of a later search.
    if (latest !== request) return;
    if (!request.after) list.replaceChildren();
    list.append(...answer[member].map(toRow));
    latest = { filters: request.filters, after: answer.next };
    more.hidden = !answer.next;
    // A search of many events can run out of time before it has found any.
    if (answer.next && answer[member].length === 0) await load({ ...latest });
  }

  onAction(more, () => load({ ...latest }));
  return (/** @type {Record<string, unknown>} */ filters = {}) => load({ filters });
}

/**
 * Makes a panel show a new link, of which the server keeps only a hash. Gives the function that shows one.
 * @param {string} selector
 */
export function linkPanel(selector) {
  const panel = find(selector);
  onAction(find(".copy", panel), () => copy(find(".secret", panel).textContent ?? ""));
  return (/** @type {{url: string, expiresAt: string}} */ { url, expiresAt }) => {
    fill({ link: url, expiry: dateAndTime(expiresAt) }, panel);
    showQRCode(panel);
    panel.hidden = false;
    panel.focus();
  };
}

/** @param {string} time */
export function dateAndTime(time) {
  return new Date(time).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}

/**
 * The best name that an account has.
 * @param {Partial<Record<"username" | "displayName" | "externalId" | "userId", string | null>>} account
 */
export function titleOf({ username, displayName, externalId, userId }) {
  return username || displayName || externalId || userId || "";
}
