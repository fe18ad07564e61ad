// What the account page and the administration page say about a personal token.
import catalogue from "./catalogue-tokens.js";
import { lines, when } from "./describe.js";
import { addMessages, locale, t } from "./messages.js";

addMessages(catalogue);

/** @typedef {{id: string, name: string, appName: string, createdAt: string, expiresAt: string,
 *   lastUsedAt: string | null}} Token */

/** @param {Token} token */
export function describeToken({ name, appName, expiresAt, lastUsedAt }) {
  const use = lastUsedAt ? t("describe.lastUsed", { when: when(lastUsedAt) }) : t("tokens.neverUsed");
  const expiry = t("tokens.expires", { date: new Date(expiresAt).toLocaleDateString(locale, { dateStyle: "medium" }) });
  return { title: name, facts: lines([t("tokens.opens", { app: appName })], [use, expiry]) };
}
