// Passkeys, sessions and times in a person's words.

/** @typedef {{id: string, current: boolean, createdAt: string, lastSeenAt: string, address: string | null,
 *   userAgent: string | null}} Session */

// First match wins: every browser also names the ones it descends from.
const BROWSERS = Object.entries({
  Edge: /Edg\w*\//,
  Opera: /OPR\//,
  "Samsung Internet": /SamsungBrowser\//,
  Firefox: /Firefox\/|FxiOS\//,
  Chrome: /Chrome\/|CriOS\//,
  Safari: /Safari\//,
});
const SYSTEMS = Object.entries({
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  ChromeOS: /CrOS/,
  Windows: /Windows/,
  macOS: /Macintosh/,
  Linux: /Linux/,
});

const SECONDS_IN = /** @type {const} */ ([
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
]);
const LONGEST_RELATIVE_SECONDS = 7 * 86400;

/** @param {import("./latchkey.js").Passkey} passkey */
export function describePasskey({ name, provider, backedUp, createdAt, lastUsedAt }) {
  const kind = [provider === name ? null : provider, backedUp ? "Synced across devices" : "On one device"];
  const times = [`Added ${when(createdAt)}`, lastUsedAt && `last used ${when(lastUsedAt)}`];
  return { title: name, facts: lines(kind, times) };
}

/** @param {Session} session */
export function describeSession({ userAgent, address, createdAt, lastSeenAt, current }) {
  const times = [`Started ${when(createdAt)}`, current ? null : `last active ${when(lastSeenAt)}`];
  return { title: clientName(userAgent ?? ""), facts: lines([address && `From ${address}`], times) };
}

/** @param {number} count */
export function codesLeft(count) {
  return count === 0 ? "You have no recovery codes." : `You have ${count} recovery code${count === 1 ? "" : "s"} left.`;
}

/** @param {string} time */
export function clockTime(time) {
  return new Date(time).toLocaleTimeString(undefined, { timeStyle: "short" });
}

/** @param {string} userAgent */
function clientName(userAgent) {
  const [browser, system] = [BROWSERS, SYSTEMS].map((table) => table.find(([, sign]) => sign.test(userAgent))?.[0]);
  if (browser) return system ? `${browser} on ${system}` : browser;
  // An app's User-Agent begins with its own name.
  return userAgent.split("/")[0].slice(0, 60) || "Unknown device";
}

/** @param {string} time */
function when(time) {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  if (seconds >= LONGEST_RELATIVE_SECONDS) return new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
  const unit = SECONDS_IN.find(([, length]) => seconds >= length);
  return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(seconds / unit[1]), unit[0]) : "just now";
}

/** @param {(string | null)[][]} groups */
function lines(...groups) {
  return groups.flatMap((facts) => facts.filter(Boolean).join(", ") || []).join("\n");
}
