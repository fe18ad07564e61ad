// What the administration page's views share: addresses, rows, paged lists and links that are shown once.
import { client, onAction, onFailure } from "./admin-session.js";
import { copy } from "./clipboard.js";
import { locale, t } from "./messages.js";
import { fill, find, stamp } from "./page.js";
import { showQRCode } from "./qr-code.js";

const PAGE_SIZE = 50;

/** @typedef {{label: string, kind?: "group" | "warning"}} Badge */
/** @typedef {{label: string, run: () => unknown, isHarmless?: boolean}} Action */
/** @typedef {{operation: string, member: string, toRow: (item: any) => HTMLElement | HTMLElement[]}} Source */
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
  refresh();
}

/** Loads the view that the address names. */
export function refresh() {
  dispatchEvent(new PopStateEvent("popstate"));
}

/** @param {string[]} groups @returns {Badge[]} */
export function groupBadges(groups) {
  return groups.map((group) => ({ label: group === "*" ? t("admin.apps.everyone") : group, kind: "group" }));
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
 *   action?: Action | Action[] | null}} content
 */
export function row({ title, facts = "", reason = "", place, badges = [], action }) {
  const item = stamp("#row", { title, facts, reason });
  if (place) find(".title", item).setAttribute("href", addressOf(place));
  find(".heading", item).append(...badges.map(badgeElement));
  for (const { label, run, isHarmless } of [action ?? []].flat()) {
    const button = stamp("#row-action", { action: label, title });
    button.classList.toggle("danger", !isHarmless);
    onAction(button, run);
    find(".actions", item).append(button);
  }
  if (!action) find(".actions", item).remove();
  return item;
}

/**
 * Makes a card show an operation's list a page at a time. Gives the function that loads it from the start.
 * @param {string} selector @param {string} operation @param {string} member @param {Source["toRow"]} toRow
 */
export function pagedList(selector, operation, member, toRow, firstPageSize = PAGE_SIZE) {
  const list = find(`${selector} :is(ul, tbody)`);
  const more = find(`${selector} .more`);
  const usualSource = { operation, member, toRow };
  /** @type {{source: Source, filters: Record<string, unknown>, after?: string}} */
  let latest = { source: usualSource, filters: {} };

  /** @param {typeof latest} request @param {number} limit */
  async function load(request, limit) {
    latest = request;
    const [{ source, filters, after }, address] = [request, location.search];
    const answer = await client.call(source.operation, { ...filters, limit, after });
    // A slow answer must not replace that of a later search.
    if (latest !== request) return;
    if (!after) list.replaceChildren();
    const rows = answer[source.member].flatMap(source.toRow);
    list.append(...rows);
    latest = { source, filters, after: answer.next };
    more.hidden = !answer.next;
    // A long search gives what it has found so far, and goes on while the view is shown.
    const isShort = answer.next && rows.length < limit && location.search === address;
    list.setAttribute("aria-busy", String(Boolean(isShort)));
    if (isShort) load({ ...latest }, limit - rows.length).catch(onFailure);
  }

  onAction(more, () => load({ ...latest }, PAGE_SIZE));
  return (/** @type {Record<string, unknown>} */ filters = {}, /** @type {Source} */ source = usualSource) =>
    load({ source, filters }, firstPageSize);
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
