// Passkeys, sessions and times in a person's words.
import { locale, t } from "./messages.js";

/** @typedef {{id: string, current: boolean, createdAt: string, lastSeenAt: string, address: string | null,
 *   userAgent: string | null, onlyApp: string | null}} Session */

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

/** What the server calls a passkey that has no name and no known provider. */
const DEFAULT_PASSKEY_NAME = "Passkey";

const SECONDS_IN = /** @type {const} */ ([
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
]);
const LONGEST_RELATIVE_SECONDS = 7 * 86400;

/** @param {import("./latchkey.js").Passkey} passkey */
export function describePasskey({ name, provider, backedUp, createdAt, lastUsedAt }) {
  const kind = [provider === name ? null : provider, t(backedUp ? "describe.synced" : "describe.oneDevice")];
  const times = [
    t("describe.added", { when: when(createdAt) }),
    lastUsedAt && t("describe.lastUsed", { when: when(lastUsedAt) }),
  ];
  return { title: name === DEFAULT_PASSKEY_NAME ? t("describe.passkey") : name, facts: lines(kind, times) };
}

/** @param {Session} session */
export function describeSession({ userAgent, address, createdAt, lastSeenAt, current, onlyApp }) {
  const times = [
    t("describe.started", { when: when(createdAt) }),
    current ? null : t("describe.lastActive", { when: when(lastSeenAt) }),
  ];
  const reach = onlyApp && t("describe.onlyApp", { app: onlyApp });
  const source = address && t("describe.from", { address });
  return { title: clientName(userAgent ?? ""), facts: lines([reach], [source], times) };
}

/** @param {number} count */
export function codesLeft(count) {
  return t("account.codesLeft", { count });
}

/** @param {string} time */
export function clockTime(time) {
  return new Date(time).toLocaleTimeString(locale, { timeStyle: "short" });
}

/** @param {string} userAgent */
export function clientName(userAgent) {
  const [browser, system] = [BROWSERS, SYSTEMS].map((table) => table.find(([, sign]) => sign.test(userAgent))?.[0]);
  if (browser) return system ? t("describe.browserOnSystem", { browser, system }) : browser;
  // An app's User-Agent begins with its own name.
  return userAgent.split("/")[0].slice(0, 60) || t("describe.unknownDevice");
}

/** @param {string} time */
export function when(time) {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  if (seconds >= LONGEST_RELATIVE_SECONDS) return new Date(time).toLocaleDateString(locale, { dateStyle: "medium" });
  const unit = SECONDS_IN.find(([, length]) => seconds >= length);
  if (!unit) return t("describe.justNow");
  return new Intl.RelativeTimeFormat(locale).format(-Math.floor(seconds / unit[1]), unit[0]);
}

/** @param {(string | null)[][]} groups */
export function lines(...groups) {
  return groups.flatMap((facts) => facts.filter(Boolean).join(t("describe.separator")) || []).join("\n");
}
